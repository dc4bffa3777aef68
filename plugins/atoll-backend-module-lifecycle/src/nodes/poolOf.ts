import { WorkerPool } from '@atoll/backstage-plugin-atoll-common';
import { KubeNode } from '@atoll/kube';

/** Cluster API passes labels of this domain on from a Machine to its Node. */
export const POOL_LABEL = 'node.cluster.x-k8s.io/atoll-pool';

/** A machine pool may have no Machines. Its nodes then name it, as `<cluster>-<pool>-<random>`. */
export function poolOf({ metadata: { labels, annotations = {} } }: KubeNode, pools: WorkerPool[]) {
  const isOfMachinePool = annotations['cluster.x-k8s.io/owner-kind'] === 'MachinePool';
  const owner =
    isOfMachinePool && annotations['cluster.x-k8s.io/owner-name']?.replace(/-\w{5}$/, '');
  const cluster = annotations['cluster.x-k8s.io/cluster-name'];
  return pools.find(({ name }) => name === labels?.[POOL_LABEL] || `${cluster}-${name}` === owner);
}
