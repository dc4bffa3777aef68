import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clusterKind, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort, untilReady } from '../lab';
import { project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { ENCRYPTION_KEY } from './hub/TestHub';

const east = { name: 'east' };
let platform, admin;

beforeAll(async () => {
  platform = await openPlatform(['east'], { spare: ['west'] });
  admin = platform.hub.as('admin');
});
afterAll(() => platform?.close());

const connectionOf = name => platform.lab.cluster(name).connection;
const hubToken = async () =>
  atob((await platform.read('east', 'secret', 'atoll-hub-token', '-natoll-system')).data.token);

test('an imported cluster shows its version and ranges', async () => {
  const { podCidr, serviceCidr } = platform.lab.cluster('east');
  expect((await admin.get(clusterKind, east)).status).toMatchObject({
    version: expect.stringMatching(/^v1\.34\./),
    network: { podCidrs: [podCidr], serviceCidrs: [serviceCidr] },
  });
});

test('no token is in the database or in an answer', async () => {
  const stored = await readFile(join(platform.lab.dir, 'database/atoll.sqlite'), 'latin1');
  const answers = JSON.stringify([
    await admin.list(clusterKind),
    await admin.history(clusterKind, east),
  ]);
  expect(stored).toContain(connectionOf('east').server);
  for (const token of [connectionOf('east').token, await hubToken()]) {
    expect(stored + answers).not.toContain(token);
  }
});

test('a refused or tried import leaves nothing on the cluster', async () => {
  const west = connectionOf('west');
  const attempt = (name, connection) => admin.importCluster({ name, connection });
  await expect(attempt('again', connectionOf('east'))).rejects.toThrow('already here, as "east"');
  await expect(attempt('east', west)).rejects.toThrow('belongs to a different cluster');
  await expect(attempt('west', { ...west, token: 'wrong' })).rejects.toThrow('does not accept');
  await expect(attempt('west', { ...west, ca: connectionOf('east').ca })).rejects.toThrow(
    'certificate',
  );
  await expect(
    attempt('west', { server: `https://127.0.0.1:${await freePort()}` }),
  ).rejects.toThrow('ECONNREFUSED');
  await expect(
    platform.hub.as('owner').importCluster({ name: 'west', connection: west }),
  ).rejects.toMatchObject({ status: 403 });
  await admin.importCluster({ name: 'west', connection: west }, { dryRun: true });

  expect(await platform.read('west', 'namespace', 'atoll-system')).toBeUndefined();
  expect(await admin.list(clusterKind)).toHaveLength(1);
});

test('a revoked account keeps the last known state, and a new import mends it', async () => {
  await platform.lab
    .cluster('east')
    .kubectl(['delete', 'secret', 'atoll-hub-token', '-natoll-system']);
  await expect
    .poll(() => platform.readiness(clusterKind, east))
    .toMatchObject({ reason: 'Unauthorized' });
  expect((await admin.get(clusterKind, east)).status.version).toBeDefined();

  await admin.importCluster({ ...east, connection: connectionOf('east') });
  await untilReady(admin, clusterKind, east);
});

test('a wrong key loses nothing, and a new key takes over from the old', async () => {
  const newKey = 'another key that only these tests use';
  await platform.hub.restart({ encryptionKeys: [newKey] });
  await expect
    .poll(async () => (await platform.readiness(clusterKind, east)).message)
    .toContain('atoll.encryptionKeys');

  await platform.hub.restart({ encryptionKeys: [newKey, ENCRYPTION_KEY] });
  await platform.hub.restart({ encryptionKeys: [newKey] });
  await untilReady(admin, clusterKind, east);
});

test("removal waits for what uses the cluster, and takes Atoll's account away", async () => {
  await admin.applyAll([project('shop')]);
  await expect(admin.delete(clusterKind, east)).rejects.toThrow('still used by Project "shop"');
  await admin.delete(projectKind, { name: 'shop' });
  await expect.poll(() => platform.exists(projectKind, { name: 'shop' })).toBe(false);

  await admin.delete(clusterKind, east);
  await expect.poll(() => platform.exists(clusterKind, east)).toBe(false);
  await expect
    .poll(() => platform.read('east', 'serviceaccount', 'atoll-hub', '-natoll-system'))
    .toBeUndefined();
});
