import { Cluster } from '../kinds/Cluster';
import { Condition, readyCondition } from '../resources/Resource';

/** `Ready` reasons of a workload cluster that is not yet as asked, and may be in use all the same. */
export const CHANGING = [
  'Creating',
  'Scaling',
  'Upgrading',
  'ProviderFailed',
  'ProviderUnknown',
  'JoiningSet',
] as const;

/** Says why the hub cannot use a cluster now, or nothing if it can or has not looked yet. */
export function outageOf(cluster: Cluster): Condition | undefined {
  const health = readyCondition(cluster);
  const isChanging = cluster.status.identity && CHANGING.some(each => each === health?.reason);
  return health?.status === 'False' && !isChanging ? health : undefined;
}

/** Its deletion ends the cluster itself, and not only Atoll's part in it. */
export const isBeingDestroyed = ({ metadata, spec }: Cluster) =>
  spec.role === 'workload' && metadata.deletionMode === 'delete';

/** Nothing that Atoll made there is to be taken back any more. */
export const isGivenUp = (cluster: Cluster | undefined) =>
  !cluster || Boolean(cluster.status.leftBehind) || isBeingDestroyed(cluster);
