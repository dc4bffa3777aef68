import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { ClusterConfig } from './readClusterConfig';

/** What Atoll may do with a cluster. */
export function capabilitiesOf(
  { role }: Cluster['spec'],
  { isSingleCluster }: ClusterConfig,
): Cluster['status']['capabilities'] {
  const takesProjects = role !== 'global' || isSingleCluster;
  return [
    ...(takesProjects ? ['projects' as const] : []),
    'extensions',
    'mesh',
    ...(role === 'workload' ? (['scale', 'upgrade'] as const) : []),
  ];
}
