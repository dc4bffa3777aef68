import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { clusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { atollClusterProvidersExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { createBackendModule } from '@backstage/backend-plugin-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { workloadCluster } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

let platform, isDestroyed, heard;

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

/** It quotes the password that it gets, as an engine's webhook does. */
const talker = {
  name: 'talker',
  async check({ provision: { variables } }) {
    if (variables.region === 'moon')
      refuse('spec.provision.variables', `${variables.vcenter.password} does not work there`);
    return { infrastructure: 'upi' };
  },
  async reconcile({ provision: { variables } }) {
    heard = variables;
    const message = `${variables.vcenter.password} is wrong`;
    return { steps: [{ name: 'Sign in', state: 'Failed', message }] };
  },
};

const module = createBackendModule({
  pluginId: 'atoll',
  moduleId: 'stock',
  register(env) {
    env.registerInit({
      deps: { providers: atollClusterProvidersExtensionPoint },
      init: async ({ providers }) => [stock, talker].forEach(each => providers.addProvider(each)),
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

describe('a variable that is named like a secret', () => {
  const variables = { region: 'north', vcenter: { user: 'atoll', password: 'open-sesame' } };
  const two = more =>
    workloadCluster('two', {
      provider: 'talker',
      version: 'v1.34.3',
      variables: { ...variables, ...more },
    });
  const admin = () => platform.hub.as('admin');
  const stored = () => admin().get(clusterKind, { name: 'two' });

  async function expectHidden() {
    await expect.poll(() => heard).toEqual(variables);
    await expect
      .poll(async () => (await platform.readiness(clusterKind, { name: 'two' })).message)
      .toBe('Sign in: *** is wrong');
    await expect.poll(() => JSON.stringify(platform.hub.notifications)).toContain('is wrong');
    const cluster = await stored();
    expect(cluster.spec.provision.variables).toEqual({
      region: 'north',
      vcenter: { user: 'atoll', password: expect.stringMatching(/^secret:/) },
    });
    const shown = [cluster, await admin().hubHistory(), platform.hub.notifications];
    expect(JSON.stringify(shown)).not.toContain('open-sesame');
    for (const document of [two(), two(cluster.spec.provision.variables)])
      expect(await admin().applyAll([document])).toMatchObject([{ outcome: 'unchanged' }]);
  }

  test('stays out of a refusal', async () => {
    await expect(admin().applyAll([two({ region: 'moon' })])).rejects.toThrow(
      'spec.provision.variables: *** does not work there',
    );
  });

  test('reaches the provider, and no reader', async () => {
    await admin().applyAll([two()]);
    await expectHidden();
  });

  test('is hidden in a database that has it in clear', async () => {
    const { password } = (await stored()).spec.provision.variables.vcenter;
    await platform.hub.stop();
    const database = new DatabaseSync(join(platform.lab.dir, 'database/atoll.sqlite'));
    const clear = column => `${column} = replace(${column}, '${password}', 'open-sesame')`;
    database.exec(`
      update resources set ${clear('body')};
      update history set ${clear('before')}, ${clear('after')};
      delete from secrets;
      delete from snapshots where name = 'values named like secrets'`);
    database.close();
    heard = undefined;
    await platform.hub.start();
    await expectHidden();
  });
});
