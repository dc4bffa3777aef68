import { refuse, WorkerPool } from '@atoll/backstage-plugin-atoll-common';
import { POOL_LABEL } from '../nodes/poolOf';
import {
  AUTOSCALER,
  CapiClass,
  CapiCluster,
  POOL_TYPES,
  poolsOf,
  PoolType,
} from './clusterApiTypes';

/** A pool keeps the class that it has, whatever its ClusterClass gains: another would replace its machines. */
function classOf(
  pool: WorkerPool,
  field: string,
  { metadata, spec }: CapiClass,
  live?: CapiCluster,
) {
  const offered = POOL_TYPES.flatMap(type =>
    (spec.workers?.[type] ?? []).map(each => ({ class: each.class, type })),
  );
  const present = poolsOf(live).find(each => each.name === pool.name);
  const only = offered.length === 1 ? offered[0]?.class : undefined;
  const name = pool.class ?? present?.class ?? only ?? pool.name;
  const fitting = offered.filter(each => each.type === (present?.type ?? each.type));
  return (
    fitting.find(each => each.class === name) ??
    refuse(
      `${field}.class`,
      `must be a worker class of ${metadata.name}. It has: ${fitting.map(each => each.class).join(', ') || 'none'}`,
    )
  );
}

function topologyOf(pool: WorkerPool, field: string, type: PoolType) {
  const { name, replicas, autoscale, labels, taints, failureDomain } = pool;
  const isMachinePool = type === 'machinePools';
  if (isMachinePool && taints?.length)
    refuse(
      `${field}.taints`,
      'cannot be set: Cluster API taints no machine pool. Use a variable of the class',
    );
  const annotations = autoscale && {
    [AUTOSCALER.min]: String(autoscale.min),
    [AUTOSCALER.max]: String(autoscale.max),
  };
  return {
    name,
    ...(replicas !== undefined && { replicas }),
    metadata: { labels: { ...labels, [POOL_LABEL]: name }, ...(annotations && { annotations }) },
    ...(failureDomain && (isMachinePool ? { failureDomains: [failureDomain] } : { failureDomain })),
    ...(taints?.length && {
      taints: taints.map(({ value, ...taint }) => ({
        ...taint,
        ...(value && { value }),
        propagation: 'Always',
      })),
    }),
  };
}

/** A topology's `workers`. */
export function workersOf(pools: WorkerPool[], capiClass: CapiClass, live?: CapiCluster) {
  const workers: Partial<Record<PoolType, object[]>> = {};
  for (const [index, pool] of pools.entries()) {
    const field = `spec.provision.workers[${index}]`;
    const { type, class: name } = classOf(pool, field, capiClass, live);
    (workers[type] ??= []).push({ ...topologyOf(pool, field, type), class: name });
  }
  return workers;
}
