import {
  ExportRequest,
  PROJECT_LABEL,
  projectKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  isReleasedBy,
  readNamespace,
  RequestContext,
  setOf,
} from '@atoll/backstage-plugin-atoll-node';

interface Placing {
  metadata: { project?: string };
  spec: Pick<ExportRequest['spec'], 'namespace' | 'clusters' | 'consumers'>;
}

/**
 * Refuses an export if the namespace is someone else's where it would be exported or imported. A
 * cluster that does not answer passes: the namespace's status reports it later.
 */
export async function checkNamespaces(
  { metadata: { project }, spec }: Placing,
  context: RequestContext,
): Promise<void> {
  const set = await setOf(context.resources, spec.clusters[0] ?? '');
  const namespace = await context.resources.get(projectNamespaceKind, {
    name: spec.namespace,
    project,
  });
  const owner = await context.resources.get(projectKind, { name: project ?? '' });
  if (!set || !namespace || !owner) return;
  const involved = set.spec.clusters.filter(
    name => spec.clusters.includes(name) || (spec.consumers?.includes(name) ?? true),
  );
  await Promise.all(
    involved.map(async cluster => {
      const live = await readNamespace(context, cluster, spec.namespace).catch(() => undefined);
      const isExporter = spec.clusters.includes(cluster);
      if (
        !live ||
        live.metadata.labels?.[PROJECT_LABEL] === project ||
        live.metadata.uid === namespace.status.imported?.[cluster] ||
        (!isExporter && isReleasedBy(owner, live))
      )
        return;
      const field = isExporter ? 'spec.clusters' : 'spec.consumers';
      refuse(
        field,
        `the namespace "${spec.namespace}" on ${cluster} is not project "${project}"'s. Import it there, or leave ${cluster} out`,
      );
    }),
  );
}
