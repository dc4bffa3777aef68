import {
  Cluster,
  clusterSetKind,
  setOfCluster,
  WorkerPool,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { GATEWAY_LABEL } from '@atoll/broker';
import { builtinTypes, isNodeReady, KubeNode, messageOf } from '@atoll/kube';

/** Cluster API passes labels of this domain on from a Machine to its Node. */
export const POOL_LABEL = 'node.cluster.x-k8s.io/atoll-pool';
const GATEWAYS = 2;

/** A node that has the label, whatever its value, is someone's choice and stays as it is. */
export function pickGateways(nodes: KubeNode[], pools: WorkerPool[]): KubeNode[] {
  const labelOf = (node: KubeNode, key: string) => node.metadata.labels?.[key];
  const usable = nodes.filter(node => isNodeReady(node) && !node.spec?.unschedulable);
  const chosen = pools.some(pool => pool.gateway)
    ? pools.filter(pool => pool.gateway)
    : pools.filter(pool => pool.gateway !== false);
  const names = chosen.filter(pool => pool.replicas).map(pool => pool.name);
  const hasWorkers = pools.some(pool => pool.replicas);
  // One that is only down for a while still counts, or the label would spread with every outage.
  const present = nodes.filter(
    node => labelOf(node, GATEWAY_LABEL) === 'true' && !node.spec?.unschedulable,
  );
  return usable
    .filter(node => labelOf(node, GATEWAY_LABEL) === undefined)
    .filter(node => !hasWorkers || names.includes(labelOf(node, POOL_LABEL) ?? ''))
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))
    .slice(0, Math.max(GATEWAYS - present.length, 0));
}

/** Machines are replaced by every upgrade, so the hub keeps two of them labelled. Says why it could not. */
export async function labelGateways(
  { metadata: { name }, spec, status }: Cluster,
  context: ReconcileContext,
): Promise<string | undefined> {
  if (!status.identity) return undefined;
  const sets = await context.resources.list(clusterSetKind);
  const awaited = status.joinedSet
    ? undefined
    : sets.find(each => each.metadata.name === spec.provision?.clusterSet);
  const set = setOfCluster(sets, name) ?? awaited;
  if (!set || set.spec.cable === 'none') return undefined;
  const nodes = await context.observe(name, builtinTypes.node);
  try {
    for (const { metadata } of pickGateways(nodes.items(), spec.provision?.workers ?? [])) {
      // The UID keeps this from making a deleted node again.
      const labelled = {
        name: metadata.name,
        uid: metadata.uid,
        labels: { [GATEWAY_LABEL]: 'true' },
      };
      await (
        await context.client(name)
      ).apply({ ...builtinTypes.node, metadata: labelled }, 'atoll-gateways');
    }
    return undefined;
  } catch (error) {
    return `Labelling a gateway node: ${messageOf(error)}`;
  }
}
