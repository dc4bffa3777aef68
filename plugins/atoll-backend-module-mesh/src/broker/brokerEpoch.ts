import { ClusterSet, clusterSetKind, exportGrantKind } from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, MemberSpec } from '@atoll/broker';
import { builtinTypes, KubeClient, KubeObject, KubeType } from '@atoll/kube';
import { grantRecordName } from './brokerObjects';
import { ObservedBroker } from './observeBroker';

const epochOf = (namespace?: KubeObject) =>
  namespace?.metadata.deletionTimestamp ? undefined : namespace?.metadata.uid;

/** The UID of the broker's namespace as the server has it, unless that is gone or going. */
export async function liveEpoch(client: KubeClient, namespace: string) {
  return epochOf(await client.get(builtinTypes.namespace, { name: namespace }));
}

/**
 * The UID of the broker's namespace, once all of the hub's records have been seen in it. Until the
 * policy names it, agents take a missing grant or member for lost rather than withdrawn.
 */
export async function completeEpoch(
  set: ClusterSet,
  members: MemberSpec[],
  { global, broker }: { global: string; broker: ObservedBroker },
  context: ReconcileContext,
): Promise<string | undefined> {
  const { namespace } = broker;
  const epoch = epochOf(broker.namespaces.get({ name: namespace }));
  if (broker.unknown || !epoch) return undefined;
  if (epoch === set.status.brokerEpoch) return epoch;

  // The watches may still show the records of an earlier namespace, so the server is asked.
  const client = await context.client(global);
  async function holds(type: KubeType, names: string[]) {
    const { items } = await client.list(type, { namespace, metadataOnly: true });
    const present = new Set(items.map(item => item.metadata.name));
    return names.every(name => present.has(name));
  }
  const grants = (await context.resources.list(exportGrantKind))
    .filter(({ spec }) => spec.clusterSet === set.metadata.name)
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ metadata }) => grantRecordName(metadata));
  const clusters = members.map(member => member.cluster);
  const isComplete =
    (await holds(brokerTypes.member, clusters)) &&
    (await holds(brokerTypes.grant, grants)) &&
    (await liveEpoch(client, namespace)) === epoch;
  if (!isComplete) return undefined;
  await context.resources.patchStatus(clusterSetKind, set.metadata, { brokerEpoch: epoch });
  return epoch;
}
