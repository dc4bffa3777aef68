import { Cluster, projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { Dependent, losingCluster, ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { namespacesOn } from './namespaces/namespacesOn';

/** What removing a cluster does to projects and their namespaces. */
export async function clusterDependents(
  { metadata: { name } }: Cluster,
  resources: ResourceReader,
): Promise<Dependent[]> {
  const dependents = [];
  for (const project of await resources.list(projectKind)) {
    const clusters = project.spec.clusters.filter(each => each.name !== name);
    if (clusters.length === project.spec.clusters.length) continue;
    dependents.push(losingCluster(projectKind, project, { ...project.spec, clusters }));
  }
  for (const namespace of await namespacesOn(resources, [name])) {
    const clusters = namespace.spec.clusters.filter(each => each.name !== name);

    const spec = clusters.length ? { ...namespace.spec, clusters } : undefined;
    dependents.push(losingCluster(projectNamespaceKind, namespace, spec));
  }
  return dependents;
}
