import { ClusterSet, clusterSetKind, exportGrantKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, currentOutput, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, MemberSpec } from '@atoll/broker';
import { builtinTypes, KubeClient, KubeObject, KubeType } from '@atoll/kube';
import { inSet } from '../clusterSets/inSet';
import { brokerNamespaceOf, grantRecordName } from './brokerObjects';

const RECHECK_MS = 500;

export const epochOf = (namespace?: KubeObject) =>
  namespace?.metadata.deletionTimestamp ? undefined : namespace?.metadata.uid;

/** The UID of the broker's namespace as the server has it, unless that is gone or going. */
export async function liveEpoch(client: KubeClient, namespace: string) {
  return epochOf(await client.get(builtinTypes.namespace, { name: namespace }));
}

interface EpochOrder {
  namespace: string;
  epoch: string;
  members: string[];
  grants: string[];
}

/** The watches may still show the records of an earlier namespace, so it asks the server. */
export const checkEpochTask: ClusterTask<EpochOrder, { isComplete: boolean }> = {
  name: 'check-epoch',
  async run({ namespace, epoch, members, grants }, context) {
    const client = await context.client();
    async function hasAll(type: KubeType, names: string[]) {
      const { items } = await client.list(type, { namespace, metadataOnly: true });
      const present = new Set(items.map(item => item.metadata.name));
      return names.every(name => present.has(name));
    }
    const isComplete =
      (await hasAll(brokerTypes.member, members)) &&
      (await hasAll(brokerTypes.grant, grants)) &&
      (await liveEpoch(client, namespace)) === epoch;
    return { output: { isComplete }, requeueAfterMs: isComplete ? undefined : RECHECK_MS };
  },
};

/**
 * The UID of the broker's namespace, once all of the hub's records have been seen in it. Until the
 * policy names it, agents take a missing grant or member for lost rather than withdrawn.
 */
export async function completeEpoch(
  set: ClusterSet,
  members: MemberSpec[],
  { global, epoch }: { global: string; epoch?: string },
  context: ReconcileContext,
): Promise<string | undefined> {
  if (!epoch || epoch === set.status.brokerEpoch) return epoch;
  const grants = await context.resources.list(exportGrantKind, {
    ignoreStatus: true,
    ...inSet(set),
    where: ({ metadata }) => !metadata.deletionTimestamp,
  });
  const report = context.ask(global, checkEpochTask, {
    ...{ namespace: brokerNamespaceOf(set.metadata.name), epoch },
    members: members.map(member => member.cluster),
    grants: grants.map(({ metadata }) => grantRecordName(metadata)),
  });
  if (!currentOutput(report)?.isComplete) return undefined;
  await context.resources.patchStatus(clusterSetKind, set.metadata, { brokerEpoch: epoch });
  return epoch;
}
