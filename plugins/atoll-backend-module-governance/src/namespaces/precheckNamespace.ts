import {
  Project,
  PROJECT_LABEL,
  projectKind,
  ProjectNamespace,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import {
  IMPORTABLE_ANNOTATION,
  isReleasedBy,
  Precheck,
  readNamespace,
  RequestContext,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { mayImport } from '../imports/mayImport';
import { previewImport } from '../imports/previewImport';
import { refuseExemption } from '../policy/refuseExemption';
import { effectiveQuota } from '../quota/budget';
import { GovernanceConfig } from '../readGovernanceConfig';
import { isSystemNamespace } from './nameOwnership';

type NamespaceWrite = Write<ProjectNamespace['spec'], ProjectNamespace['status']>;

/** @param formerly The project, if the namespace may have been on this cluster before. That one is taken back. */
async function checkNew(
  name: string,
  cluster: string,
  field: string,
  context: RequestContext,
  formerly?: Project,
): Promise<{ warnings: string[]; uid?: string }> {
  let live;
  try {
    live = await readNamespace(context, cluster, name);
  } catch {
    return { warnings: [`${cluster} does not answer. The namespace is made when it does`] };
  }
  // Admission judges a name that a project has.
  if (!live || live.metadata.labels?.[PROJECT_LABEL]) return { warnings: [] };
  if (live.metadata.deletionTimestamp)
    return { warnings: [`${cluster} is still deleting an earlier namespace of this name`] };
  if (formerly && isReleasedBy(formerly, live)) {
    const warning = `${cluster}: The namespace that was released there is taken back, with what is in it`;
    return { warnings: [warning], uid: live.metadata.uid };
  }
  return refuse(
    field,
    `${cluster} has a namespace "${name}" already. Choose another name, or take it over with "import: true" on its entry in spec.clusters, or with the template "Import a namespace"`,
  );
}

async function preview(
  { input }: NamespaceWrite,
  project: Project,
  cluster: string,
  context: RequestContext,
) {
  const budget = project.spec.clusters.find(each => each.name === cluster) ?? { name: cluster };
  const { findings } = await previewImport(
    await context.client(cluster),
    input.metadata.name,
    project,
    effectiveQuota(input, budget) ?? {},
  );
  return findings;
}

async function checkImport(
  write: NamespaceWrite,
  project: Project | undefined,
  index: number,
  context: RequestContext,
) {
  const { input } = write;
  const { name, project: projectName } = input.metadata;
  const cluster = input.spec.clusters[index]?.name ?? '';
  const field = `spec.clusters[${index}].import`;
  const unanswered = (error: unknown) =>
    refuse(field, `${cluster} must answer for an import: ${messageOf(error)}`);

  const live = await readNamespace(context, cluster, name).catch(unanswered);
  if (!live?.metadata.uid || live.metadata.deletionTimestamp)
    return refuse(field, `${cluster} has no namespace "${name}" to import`);
  if (
    live.metadata.labels?.[PROJECT_LABEL] !== projectName &&
    !mayImport(context.caller, project, live)
  ) {
    throw new NotAllowedError(
      `Namespace "${name}" on ${cluster} is not offered to project "${projectName}". A platform admin can import it, or annotate it with ${IMPORTABLE_ANNOTATION}=${projectName}`,
    );
  }
  if (!project)
    return {
      uid: live.metadata.uid,
      findings: ['There is no preview, since its project is made with it'],
    };
  const findings = await preview(write, project, cluster, context).catch(unanswered);
  return { uid: live.metadata.uid, findings };
}

/** Asks the clusters that a write adds. An import is pinned to the very namespace that was allowed. */
export async function precheckNamespace(
  write: NamespaceWrite,
  context: RequestContext,
  config: GovernanceConfig,
): Promise<Precheck<ProjectNamespace['status']>> {
  const { input, previous } = write;
  const { name, project: projectName = '', labels } = input.metadata;
  if (isSystemNamespace(name, config)) return {};
  const project = await context.resources.get(projectKind, { name: projectName });
  const imported = { ...previous?.status.imported };
  let isVerified = false;
  function pin(cluster: string, uid?: string) {
    isVerified ||= imported[cluster] !== uid;
    if (uid) imported[cluster] = uid;
    else delete imported[cluster];
  }

  const warnings = await Promise.all(
    input.spec.clusters.map(async (placement, index) => {
      const cluster = placement.name;
      const isInProject = project?.spec.clusters.some(each => each.name === cluster);
      if (!isInProject && context.caller.platformRole !== 'admin') return [];
      const before = previous?.spec.clusters.find(each => each.name === cluster);
      if (!placement.import) {
        if (before) return [];
        const field = `spec.clusters[${index}].name`;
        const found = await checkNew(name, cluster, field, context, previous && project);
        pin(cluster, found.uid);
        return found.warnings;
      }

      const isOurs = previous?.status.clusters?.find(each => each.name === cluster)?.held;
      if (before?.import && isOurs) {
        const startsEnforcing = previous?.spec.mode === 'observe' && input.spec.mode !== 'observe';
        if (!startsEnforcing || !project) return [];
        const findings = await preview(write, project, cluster, context).catch((error: unknown) => [
          `There is no preview: ${messageOf(error)}`,
        ]);
        return findings.map(finding => `${cluster}: ${finding}`);
      }
      const { uid, findings } = await checkImport(write, project, index, context);
      pin(cluster, uid);
      return findings.map(finding => `${cluster}: ${finding}`);
    }),
  );
  if (project) await refuseExemption(write, project, context);
  const dropped = previous?.spec.clusters.filter(
    ({ name }) =>
      previous.spec.mode !== 'observe' && !input.spec.clusters.some(each => each.name === name),
  );
  for (const { name: cluster } of dropped ?? [])
    warnings.push([
      `${cluster}: The namespace is released there. Its workloads stay, and the team's access ends. To have it back, add the cluster again`,
    ]);
  if (labels && !previous)
    warnings.push([
      'metadata.labels stay in the hub. To label the namespace itself, use spec.labels',
    ]);
  warnings.push(await context.checkRefs(input.spec.members?.map(each => each.ref) ?? []));
  return { verified: isVerified ? { imported } : undefined, warnings: warnings.flat() };
}
