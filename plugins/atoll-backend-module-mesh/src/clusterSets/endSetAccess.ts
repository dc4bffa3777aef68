import { ClusterSet, exportGrantKind } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  findGlobalCluster,
  ReconcileContext,
  ResourceWriter,
  TaskContext,
} from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, parseRecord, POLICY_NAME } from '@atoll/broker';
import { builtinTypes, ownerOf } from '@atoll/kube';
import { memberAccountName } from '../broker/brokerObjects';
import { inSet } from './inSet';

/** Says whether the set had any. */
export async function withdrawGrantsOf(set: ClusterSet, resources: ResourceWriter) {
  const grants = await resources.list(exportGrantKind, inSet(set));
  for (const grant of grants) await resources.delete(exportGrantKind, grant.metadata);
  return grants.length > 0;
}

type CloseOrder = Pick<ClusterSet['spec'], 'clusters' | 'exports' | 'network'> & {
  namespace: string;
};

/** Without its record no member talks to a cluster, and without its binding it cannot use the broker. */
async function expelFormerMembers({ namespace, ...spec }: CloseOrder, context: TaskContext) {
  const broker = await context.client();
  for (const [type, kept] of [
    [brokerTypes.member, spec.clusters],
    [builtinTypes.roleBinding, spec.clusters.map(memberAccountName)],
  ] as const) {
    const { items } = await broker.list(
      { apiVersion: type.apiVersion, kind: type.kind },
      { namespace, metadataOnly: true },
    );
    for (const each of items) {
      if (!ownerOf(each) || kept.includes(each.metadata.name)) continue;
      await context.permitRevocation();
      await broker.delete(each);
    }
  }
}

async function tightenPolicy({ namespace, ...spec }: CloseOrder, context: TaskContext) {
  const broker = await context.client();
  const live = await broker.get(brokerTypes.policy, { namespace, name: POLICY_NAME });
  const policy = live && parseRecord(brokerTypes.policy, live);
  if (!policy) return;
  const exports = spec.exports === 'approval' ? spec.exports : policy.exports;
  const network = spec.network === 'exports-only' ? spec.network : policy.network;
  if (exports === policy.exports && network === policy.network) return;
  await context.permitRevocation();
  await broker.mergePatch(live, { spec: { exports, network } });
}

export const closeBrokerTask: ClusterTask<CloseOrder, void> = {
  name: 'close-broker',
  async run(order, context) {
    await Promise.all([expelFormerMembers(order, context), tightenPolicy(order, context)]);
    return { output: undefined };
  },
};

/** Takes from the broker what the set no longer allows, and adds nothing. */
export async function endSetAccess(set: ClusterSet, context: ReconcileContext) {
  const { resources } = context;
  if (set.metadata.deletionTimestamp) await withdrawGrantsOf(set, resources);
  const namespace = set.status.brokerNamespace;
  const global = await findGlobalCluster(resources);
  if (!namespace || !global) return;
  const { clusters, exports, network } = set.spec;
  context.ask(global.metadata.name, closeBrokerTask, { namespace, clusters, exports, network });
}
