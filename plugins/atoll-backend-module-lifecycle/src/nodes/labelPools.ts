import { Cluster, WorkerPool } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, hashOf, isSubset } from '@atoll/kube';
import { poolOf } from './poolOf';

/** Tells which labels Atoll has put on a node, so that it takes away those that its pool has lost. */
const APPLIED = 'atoll.dev/pool-labels';

/** Cluster API itself passes on only the labels of a few domains. */
export const labelPoolsTask: ClusterTask<WorkerPool[], void> = {
  name: 'label-pools',
  async run(pools, context) {
    for (const node of (await context.watch(builtinTypes.node)).items()) {
      const { name, uid, labels: present = {}, annotations } = node.metadata;
      const { labels } = poolOf(node, pools) ?? {};
      const applied = labels && hashOf(labels);
      if (annotations?.[APPLIED] === applied && isSubset(labels ?? {}, present)) continue;
      await context.permit(`Give the node ${name} the labels of its pool`);
      // The UID keeps this from making a deleted node again.
      const metadata = {
        name,
        uid,
        labels,
        annotations: applied ? { [APPLIED]: applied } : undefined,
      };
      await (await context.client()).apply({ ...builtinTypes.node, metadata }, 'atoll-pools');
    }
    return { output: undefined };
  },
};

export function labelPools({ metadata, spec, status }: Cluster, context: ReconcileContext): void {
  const pools = spec.provision?.workers ?? [];
  if (status.identity && pools.length) context.ask(metadata.name, labelPoolsTask, pools);
}
