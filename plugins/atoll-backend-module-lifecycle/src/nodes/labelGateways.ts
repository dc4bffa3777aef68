import { Cluster, clusterSetKind, WorkerPool } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, ReconcileContext, setOf } from '@atoll/backstage-plugin-atoll-node';
import { GATEWAY_LABEL } from '@atoll/broker';
import { builtinTypes, isNodeReady, KubeNode } from '@atoll/kube';
import { poolOf } from './poolOf';

const GATEWAYS = 2;

const mayHaveNodes = (pool: WorkerPool) => Boolean(pool.replicas ?? pool.autoscale);
/** The autoscaler removes nodes, and a taint reserves them for something else. */
const isSteady = (pool: WorkerPool) => pool.replicas && !pool.taints?.length;

/** A node that has the label, whatever its value, is someone's choice and stays as it is. */
export function pickGateways(nodes: KubeNode[], pools: WorkerPool[]): KubeNode[] {
  const labelOf = (node: KubeNode, key: string) => node.metadata.labels?.[key];
  const usable = nodes.filter(node => isNodeReady(node) && !node.spec?.unschedulable);
  const chosen = pools.some(pool => pool.gateway)
    ? pools.filter(pool => pool.gateway)
    : pools.filter(pool => pool.gateway !== false);
  const isAsked = chosen.some(pool => pool.gateway);
  const sources =
    !isAsked && chosen.some(isSteady) ? chosen.filter(isSteady) : chosen.filter(mayHaveNodes);
  const hasWorkers = pools.some(mayHaveNodes);
  // One that is only down for a while still counts, or the label would spread with every outage.
  const present = nodes.filter(
    node => labelOf(node, GATEWAY_LABEL) === 'true' && !node.spec?.unschedulable,
  );
  return usable
    .filter(node => labelOf(node, GATEWAY_LABEL) === undefined)
    .filter(node => !hasWorkers || poolOf(node, sources))
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))
    .slice(0, Math.max(GATEWAYS - present.length, 0));
}

export const labelGatewaysTask: ClusterTask<WorkerPool[], void> = {
  name: 'label-gateways',
  async run(pools, context) {
    const nodes = await context.watch(builtinTypes.node);
    for (const {
      metadata: { name, uid },
    } of pickGateways(nodes.items(), pools)) {
      await context.permit(`Label the node ${name} as a gateway`);
      // The UID keeps this from making a deleted node again.
      const metadata = { name, uid, labels: { [GATEWAY_LABEL]: 'true' } };
      await (await context.client()).apply({ ...builtinTypes.node, metadata }, 'atoll-gateways');
    }
    return { output: undefined };
  },
};

/** Machines are replaced by every upgrade, so the hub keeps two of them labelled. Says why it could not. */
export async function labelGateways(
  { metadata: { name }, spec, status }: Cluster,
  context: ReconcileContext,
): Promise<string | undefined> {
  if (!status.identity) return undefined;
  const awaited = status.joinedSet ? undefined : spec.provision?.clusterSet;
  const set =
    (await setOf(context.resources, name)) ??
    (awaited && (await context.resources.get(clusterSetKind, { name: awaited })));
  if (!set || set.spec.cable === 'none') return undefined;
  const { isAnswered, error } = context.ask(name, labelGatewaysTask, spec.provision?.workers ?? []);
  if (!isAnswered) return 'Labelling the gateway nodes';
  return error && `Labelling a gateway node: ${error}`;
}
