import { clusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { atollClusterProvidersExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { createBackendModule } from '@backstage/backend-plugin-api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { workloadCluster } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

let platform, isDestroyed;

/** An adopter's engine, which hands out a cluster that it has in stock. */
const stock = {
  name: 'stock',
  async check({ provision }) {
    if (provision.workers) refuse('spec.provision.workers', 'are not in stock');
    return { infrastructure: 'upi' };
  },
  reconcile: async () => ({
    steps: [{ name: 'Take one from stock', state: 'Done' }],
    hasControlPlane: true,
    isAvailable: true,
  }),
  kubeconfig: async () => platform.lab.cluster('east').kubeconfig(),
  destroy: async () => void (isDestroyed = true),
};

const module = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'stock',
  register(env) {
    env.registerInit({
      deps: { providers: atollClusterProvidersExtensionPoint },
      init: async ({ providers }) => providers.addProvider(stock),
    });
  },
});

beforeAll(async () => {
  platform = await openPlatform([], { spare: ['east'], features: [module] });
});
afterAll(() => platform?.close());

test("an adopter's provider checks, makes and destroys a cluster", async () => {
  const admin = platform.hub.as('admin');
  const provision = { provider: 'stock', version: 'v1.34.3' };
  const workers = [{ name: 'default', replicas: 1 }];
  await expect(admin.applyAll([workloadCluster('one', { ...provision, workers })])).rejects.toThrow(
    'not in stock',
  );

  await admin.applyAll([workloadCluster('one', provision)]);
  expect((await untilReady(admin, clusterKind, { name: 'one' })).status).toMatchObject({
    placement: { provider: 'stock', infrastructure: 'upi' },
    identity: (await platform.read('east', 'namespace', 'kube-system')).metadata.uid,
  });

  expect(await platform.hub.atollctl('get clusters')).toMatch(/workload\s+created/);

  await platform.hub.atollctl('delete cluster one --yes');
  expect(isDestroyed).toBe(true);
});
