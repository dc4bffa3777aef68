import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { ClusterConfig } from './readClusterConfig';

/** What Atoll may do with a cluster that it did not create. */
export function capabilitiesOf(
  { role }: Cluster['spec'],
  { isSingleCluster }: ClusterConfig,
): Cluster['status']['capabilities'] {
  const takesProjects = role !== 'global' || isSingleCluster;
  return [...(takesProjects ? ['projects' as const] : []), 'extensions', 'mesh'];
}
