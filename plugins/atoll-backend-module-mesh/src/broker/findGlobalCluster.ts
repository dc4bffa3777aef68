import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

export const isGlobal = ({ spec }: Cluster) => spec.role === 'global';

export async function findGlobalCluster(resources: ResourceReader) {
  return (await resources.list(clusterKind, { where: isGlobal, ignoreStatus: true }))[0];
}
