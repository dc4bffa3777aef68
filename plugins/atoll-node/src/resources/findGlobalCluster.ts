import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from './ResourceAccess';

const byGlobalRole = ({ spec }: Cluster) => (spec.role === 'global' ? [spec.role] : []);

/** A planner does not run again for a change of its status. */
export async function findGlobalCluster(resources: ResourceReader): Promise<Cluster | undefined> {
  const filter = { indexBy: byGlobalRole, keys: ['global'], ignoreStatus: true };
  return (await resources.list(clusterKind, filter))[0];
}
