import {
  Cluster,
  clusterKind,
  extensionInstallKind,
  isBeingDestroyed,
  isGivenUp,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome, Provisioner, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { HUB_ACCOUNT_OBJECTS } from '@atoll/onboarding';
import { DeliveryRecords } from '../delivery/DeliveryRecords';
import { Store } from '../store/Store';
import { retireCluster, RetirementParts } from './former/retireCluster';
import { leaveTask } from './leaveTask';
import { CONNECTOR } from './registration/joinCommand';
import { onCluster } from '../extensions/installIndexes';

export interface RemovalParts extends RetirementParts {
  store: Store;
  records: DeliveryRecords;
  provisioner?: Provisioner;
}

/** How long a removal waits for a cluster that does not answer, and for one that does. */
const SILENT_MS = 10_000;
const STUCK_MS = 240_000;

/** Waits for Atoll's agents and objects to go, and then takes its account away. It always ends. */
export async function finalizeCluster(
  parts: RemovalParts,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<string | undefined> {
  const { name, deletionTimestamp = '' } = cluster.metadata;
  const { status } = cluster;
  const isRegistered = status.connection?.mode === 'registered';
  const installs = await context.resources.list(extensionInstallKind, onCluster(name));
  const remaining = [
    ...installs.map(({ spec }) => `Helm release ${spec.namespace}/${spec.extension}`),
    ...(await parts.records.objectsOn(name)),
  ];

  async function giveUpAfter(limitMs: number, problem: string) {
    if (Date.now() - Date.parse(deletionTimestamp) < limitMs) return problem;
    const connector = isRegistered
      ? [`Helm release ${CONNECTOR}/${CONNECTOR}`, `Namespace ${CONNECTOR}`]
      : [];
    const leftBehind = [...remaining, ...HUB_ACCOUNT_OBJECTS, ...connector];
    await context.resources.patchStatus(clusterKind, { name }, { leftBehind });
    return problem;
  }

  // Once the account is gone, this runs again for as long as what was made elsewhere is withdrawn.
  const hasAccount = status.identity && (await parts.credentials.has(name));
  if (hasAccount && !isGivenUp(cluster)) {
    const report = context.ask(name, leaveTask, { isEmpty: !remaining.length, isRegistered });
    const { problem = report.error, leftBehind } = report.output ?? {};
    if (problem) return giveUpAfter(SILENT_MS, problem);
    if (remaining.length) return giveUpAfter(STUCK_MS, `Letting go of ${listSome(remaining)}`);
    if (!leftBehind) return giveUpAfter(STUCK_MS, "Ending Atoll's account");
    if (leftBehind.length)
      await context.resources.patchStatus(clusterKind, { name }, { leftBehind });
  } else if (remaining.length && Date.now() - Date.parse(deletionTimestamp) < STUCK_MS) {
    return 'Forgetting what Atoll made there';
  }
  const isAccountLeft = status.leftBehind?.some(each => HUB_ACCOUNT_OBJECTS.includes(each));
  if (hasAccount && isAccountLeft && !isBeingDestroyed(cluster))
    await parts.store.write(transaction => retireCluster(parts, transaction, cluster));
  await parts.connectors.forget(name);
  await parts.credentials.delete(name);
  return isBeingDestroyed(cluster) ? parts.provisioner?.destroy(cluster, context) : undefined;
}
