import { readFile } from 'node:fs/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { giveUpBinding, inClusterConnection, WorkResult } from '@atoll/kube';
import { Hub } from '../../Hub';
import { HUB_ACTOR } from '../../reconcile/TrackedResources';
import { onboardCluster } from './onboardCluster';

// By name, since the Service's address may well lie in a member's own Service range.
const SERVER = 'https://kubernetes.default.svc';

/** The hub's chart lends the pod its rights with this binding, and does so again at each upgrade. */
const LENT_RIGHTS = 'atoll-portal-import';
const RECHECK_MS = 60_000;

/** A hub in a pod takes that cluster as its global one, unless it has one, and then gives up the rights for that. */
export async function importOwnCluster(hub: Hub): Promise<WorkResult | void> {
  const name = hub.config.ownClusterName;
  if (!name) return undefined;
  const own = inClusterConnection();
  if (!(await hub.store.list(clusterKind)).some(each => each.spec.role === 'global')) {
    await onboardCluster(hub, {
      name,
      actor: HUB_ACTOR,
      mode: 'imported',
      connection: {
        server: SERVER,
        ca: own.ca,
        token: await readFile(own.tokenFile ?? '', 'utf8'),
      },
      spec: { role: 'global' },
      alsoWrite: async () => {},
    });
  }
  await giveUpBinding({ ...own, server: SERVER }, LENT_RIGHTS);
  return { requeueAfterMs: RECHECK_MS };
}
