import { readFile } from 'node:fs/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { giveUpBinding, inClusterConnection } from '@atoll/kube';
import { HUB_ACTOR } from '../../store/StoreTransaction';
import { onboardCluster, OnboardingParts } from './onboardCluster';

// By name, since the Service's address may well lie in a member's own Service range.
const SERVER = 'https://kubernetes.default.svc';

/** The hub's chart lends the pod its rights with this binding, and does so again at each upgrade. */
const LENT_RIGHTS = 'atoll-portal-import';

/** A hub in a pod takes that cluster as its global one, unless it has one, and then gives up the rights for that. */
export async function importOwnCluster(parts: OnboardingParts, name: string): Promise<void> {
  const own = inClusterConnection();
  if (!(await parts.store.list(clusterKind)).some(each => each.spec.role === 'global')) {
    await onboardCluster(parts, {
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
}
