import { readFile } from 'node:fs/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { inClusterConnection } from '@atoll/kube';
import { Hub } from '../../Hub';
import { HUB_ACTOR } from '../../reconcile/TrackedResources';
import { onboardCluster } from './onboardCluster';

// By name, since the Service's address may well lie in a member's own Service range.
const SERVER = 'https://kubernetes.default.svc';

/** A hub in a pod takes that cluster as its global one, unless it has one. */
export async function importOwnCluster(hub: Hub): Promise<void> {
  const name = hub.config.ownClusterName;
  if (!name || (await hub.store.list(clusterKind)).some(each => each.spec.role === 'global'))
    return;
  const { ca, tokenFile = '' } = inClusterConnection();
  await onboardCluster(hub, {
    name,
    actor: HUB_ACTOR,
    mode: 'imported',
    connection: { server: SERVER, ca, token: await readFile(tokenFile, 'utf8') },
    spec: { role: 'global' },
    alsoWrite: async () => {},
  });
}
