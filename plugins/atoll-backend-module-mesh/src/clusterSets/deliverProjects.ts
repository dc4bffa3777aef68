import {
  ClusterSet,
  ProjectNamespace,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext, undelivered, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { toProjectsConfigMap } from '@atoll/broker';

const byLiveCluster = ({ metadata, spec }: ProjectNamespace) =>
  metadata.deletionTimestamp ? [] : spec.clusters.map(each => each.name);

/**
 * Tells each member of an `exports-only` set the project that each of its namespaces is in. It goes past
 * the broker, so no member learns another's namespaces.
 * @param prepared The members that have the agents' namespace.
 */
export async function deliverProjects(
  { spec }: ClusterSet,
  prepared: ReadonlySet<string>,
  context: ReconcileContext,
) {
  const placements = new Map<string, WantedObject[] | 'unknown'>();
  for (const cluster of spec.network === 'exports-only' ? spec.clusters : []) {
    const namespaces = await context.resources.list(projectNamespaceKind, {
      ...{ indexBy: byLiveCluster, keys: [cluster] },
      ignoreStatus: true,
    });
    const projects = namespaces
      .map(({ metadata }): [string, string] => [metadata.name, metadata.project ?? ''])
      .sort();
    placements.set(
      cluster,
      prepared.has(cluster) ? [{ manifest: toProjectsConfigMap(projects) }] : 'unknown',
    );
  }
  return undelivered(await context.deliver('projects', placements));
}
