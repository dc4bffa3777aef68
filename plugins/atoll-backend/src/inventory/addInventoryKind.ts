import {
  Cluster,
  ClusterInventory,
  clusterInventoryKind,
  clusterKind,
  describeResource,
  refuse,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  currentOutput,
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
  registerKind,
  resourceKey,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes } from '@atoll/kube';
import { CredentialStore } from '../credentials/CredentialStore';
import { profileOf, ProfileStatus, profileStatusOf } from './clusterProfile';
import { profileStatusTask } from './profileStatusTask';

const CRD = 'clusterprofiles.multicluster.x-k8s.io';
const crdType = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

/** A cluster that only its connector reaches has no address to give. */
async function statusOf(cluster: Cluster, name: string | undefined, credentials: CredentialStore) {
  const isDialled = name && cluster.status.connection?.server;
  const stored = isDialled ? await credentials.read(cluster.metadata.name) : undefined;
  const { server, ca, serverName } = stored ?? {};
  return profileStatusOf(cluster, name && server ? { name, server, ca, serverName } : undefined);
}

async function reconcileInventory(
  inventory: ClusterInventory,
  context: ReconcileContext,
  credentials: CredentialStore,
): Promise<ReconcileResult<ClusterInventory['status']>> {
  const { cluster: host, namespace, selector = {}, accessProvider } = inventory.spec;
  const crds = await context.observe(host, crdType, {
    fieldSelector: `metadata.name=${CRD}`,
    metadataOnly: true,
  });
  if (!crds.items().length) {
    // This takes the profiles off a cluster that it named before.
    await context.deliver('profiles', new Map([[host, 'unknown']]));
    if (!crds.synced) return notReady('Progressing', `${host}: ${crds.error ?? 'being read'}`);
    return notReady(
      'NoInventoryApi',
      `${host} lacks the CRD ${CRD}. Install it from the Cluster Inventory API's release`,
    );
  }

  const clusters = await context.resources.list(clusterKind, {
    where: ({ metadata }) => !metadata.deletionTimestamp && selects(selector, metadata.labels),
  });
  const wanted = [
    {
      manifest: { ...builtinTypes.namespace, metadata: { name: namespace } },
      ...({ custody: 'shell', ifTaken: 'share' } as const),
    },
    ...clusters.map(cluster => ({ manifest: profileOf(cluster, namespace) })),
  ];
  const states = await context.deliver('profiles', new Map([[host, wanted]]));
  const statuses = await Promise.all(
    clusters.map(async (cluster): Promise<[string, ProfileStatus]> => [
      cluster.metadata.name,
      await statusOf(cluster, accessProvider, credentials),
    ]),
  );
  const owner = resourceKey(inventory.kind, inventory.metadata);
  const report = context.ask(host, profileStatusTask, { owner, namespace, statuses });
  const profiles = clusters.length;
  const described =
    currentOutput(report)?.written === profiles
      ? ready(`${profiles} cluster${profiles === 1 ? ' is' : 's are'} published on ${host}`)
      : notReady('Progressing', `${host}: ${report.error ?? 'being applied'}`);
  return { ...(undelivered(states) ?? described), status: { profiles } };
}

export function addInventoryKind(
  kinds: AtollKindsExtensionPoint,
  credentials: CredentialStore,
): void {
  kinds.addTask(profileStatusTask);
  kinds.addKind(
    registerKind(clusterInventoryKind, {
      async admit({ input: { spec } }, resources) {
        const host = await resources.get(clusterKind, { name: spec.cluster });
        if (!host || host.metadata.deletionTimestamp)
          refuse('spec.cluster', `there is no cluster "${spec.cluster}"`);
      },
      reconcile: (inventory, context) => reconcileInventory(inventory, context, credentials),
    }),
  );
  kinds.addDependents(clusterKind, async ({ metadata: { name } }, resources) =>
    (await resources.list(clusterInventoryKind))
      .filter(({ spec }) => spec.cluster === name)
      .map(({ kind, metadata }) => ({
        effect: `${describeResource(kind, metadata)} is deleted, with its profiles`,
        detach: writer => writer.delete(clusterInventoryKind, metadata),
      })),
  );
}
