import {
  Cluster,
  clusterKind,
  extensionInstallKind,
  isBeingDestroyed,
  isGivenUp,
} from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient } from '@atoll/kube';
import {
  deleteHubAccount,
  diagnoseConnection,
  HUB_ACCOUNT_OBJECTS,
  readVersion,
} from '@atoll/onboarding';
import { DeliveryRecords } from '../delivery/DeliveryRecords';
import { RELEASE_SECRETS } from '../extensions/releases/releaseRecords';
import { Hub } from '../Hub';
import { listSome } from '../resources/listSome';
import { retireCluster } from './former/retireCluster';
import { connectorObjects } from './registration/connectorObjects';
import { CONNECTOR } from './registration/joinCommand';

/** How long a removal waits for a cluster that does not answer, and for one that does. */
const SILENT_MS = 10_000;
const STUCK_MS = 240_000;

/** What an earlier removal left. This hub has no record of making it, so it only names it. */
async function unrecordedAgents(client: KubeClient): Promise<string[]> {
  const { items } = await client.list(builtinTypes.secret, RELEASE_SECRETS);
  const releases = items
    .filter(
      ({ metadata: { labels } }) => labels?.name?.startsWith('atoll-') && labels.name !== CONNECTOR,
    )
    .map(({ metadata }) => `Helm release ${metadata.namespace}/${metadata.labels?.name}`);
  return [...new Set(releases)];
}

/** Waits for Atoll's agents and objects to go, and then takes its account away. It always ends. */
export async function finalizeCluster(
  hub: Hub,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<string | undefined> {
  const { name, deletionTimestamp = '' } = cluster.metadata;
  const { status } = cluster;
  const isRegistered = status.connection?.mode === 'registered';
  const installs = (await context.resources.list(extensionInstallKind)).filter(
    each => each.spec.cluster === name,
  );
  const remaining = [
    ...installs.map(({ spec }) => `Helm release ${spec.namespace}/${spec.extension}`),
    ...(await new DeliveryRecords(hub.store.db).objectsOn(name)),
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
  const hasAccount = status.identity && (await hub.credentials.has(name));
  if (hasAccount && !isGivenUp(cluster)) {
    try {
      const client = await context.client(name);
      await readVersion(client);
      if (remaining.length)
        return await giveUpAfter(STUCK_MS, `Letting go of ${listSome(remaining)}`);
      const leftBehind = await unrecordedAgents(client);
      await deleteHubAccount(client, isRegistered ? await connectorObjects(client) : []);
      if (leftBehind.length)
        await context.resources.patchStatus(clusterKind, { name }, { leftBehind });
    } catch (error) {
      return giveUpAfter(SILENT_MS, diagnoseConnection(error).message);
    }
  } else if (remaining.length && Date.now() - Date.parse(deletionTimestamp) < STUCK_MS) {
    return 'Forgetting what Atoll made there';
  }
  const isAccountLeft = status.leftBehind?.some(each => HUB_ACCOUNT_OBJECTS.includes(each));
  if (hasAccount && isAccountLeft && !isBeingDestroyed(cluster))
    await hub.store.write(transaction => retireCluster(hub, transaction, cluster));
  await hub.connectors.forget(name);
  await hub.credentials.delete(name);
  return isBeingDestroyed(cluster) ? hub.provisioner?.destroy(cluster, context) : undefined;
}
