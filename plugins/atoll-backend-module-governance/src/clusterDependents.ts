import {
  Cluster,
  describeResource,
  exportRequestKind,
  projectKind,
  projectNamespaceKind,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Dependent, ResourceReader, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { keepDecision } from './exportRequests/keepDecision';

/** Without a `spec`, nothing of the resource is left. */
function narrow<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  { metadata }: Resource<Spec, Status>,
  spec: Spec | undefined,
): Dependent {
  return {
    effect: `${describeResource(kind.kind, metadata)} ${spec ? 'loses the cluster' : 'ends, since it has no other cluster'}`,
    detach: writer =>
      spec ? writer.amend(kind, metadata, spec) : writer.delete(kind, metadata, { release: true }),
  };
}

/** What removing a cluster does to projects, their namespaces and their exports. */
export async function clusterDependents(
  { metadata: { name } }: Cluster,
  resources: ResourceReader,
): Promise<Dependent[]> {
  const dependents = [];
  for (const project of await resources.list(projectKind)) {
    const clusters = project.spec.clusters.filter(each => each.name !== name);
    if (clusters.length === project.spec.clusters.length) continue;
    dependents.push(narrow(projectKind, project, { ...project.spec, clusters }));
  }
  for (const namespace of await resources.list(projectNamespaceKind)) {
    const clusters = namespace.spec.clusters.filter(each => each.name !== name);
    if (clusters.length === namespace.spec.clusters.length) continue;
    const spec = clusters.length ? { ...namespace.spec, clusters } : undefined;
    dependents.push(narrow(projectNamespaceKind, namespace, spec));
  }
  for (const request of await resources.list(exportRequestKind)) {
    const { spec } = request;
    if (!spec.clusters.includes(name) && !spec.consumers?.includes(name)) continue;
    const clusters = spec.clusters.filter(each => each !== name);
    const consumers = spec.consumers?.filter(each => each !== name);
    const remains = clusters.length && consumers?.length !== 0;
    const { effect, detach } = narrow(
      exportRequestKind,
      request,
      remains ? { ...spec, clusters, consumers } : undefined,
    );
    dependents.push({
      effect,
      detach: (writer: ResourceWriter) =>
        keepDecision(request.metadata, writer, () => detach(writer)),
    });
  }
  return dependents;
}
