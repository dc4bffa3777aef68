import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

export async function findGlobalCluster(resources: ResourceReader): Promise<Cluster | undefined> {
  return (await resources.list(clusterKind)).find(cluster => cluster.spec.role === 'global');
}
