import { createSecureServer } from 'node:http2';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clusterKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { servingCertificate } from './hub/servingCertificate';
import { ENCRYPTION_KEY } from './hub/TestHub';

const east = { name: 'east' };
const web = { name: 'web', project: 'shop' };
let platform, admin;

beforeAll(async () => {
  platform = await openPlatform(['east'], { spare: ['west'] });
  admin = platform.hub.as('admin');
});
afterAll(() => platform?.close());

const connectionOf = name => platform.lab.cluster(name).connection;
const tokenSecrets = async () =>
  (await platform.read('east', 'secrets', '-latoll.dev/hub-token', '-natoll-system')).items;
const hubTokens = async () => (await tokenSecrets()).map(secret => atob(secret.data.token));
const titlesSent = () => platform.hub.notifications.map(each => each.title);

test('an imported cluster shows its version and ranges', async () => {
  const { podCidr, serviceCidr } = platform.lab.cluster('east');
  expect((await admin.get(clusterKind, east)).status).toMatchObject({
    version: expect.stringMatching(/^v1\.34\./),
    distribution: 'Kubernetes',
    nodes: { total: 0, ready: 0 },
    capabilities: ['projects', 'extensions', 'mesh'],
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
  for (const token of [connectionOf('east').token, ...(await hubTokens())]) {
    expect(stored + answers).not.toContain(token);
  }
});

test('its details can be edited, but it cannot be scaled or upgraded', async () => {
  const spec = {
    role: 'third-party',
    owner: 'group:default/team-shop',
    description: 'By the harbour',
    links: [{ title: 'Logs', url: 'https://logs.example.com/east' }],
  };
  const apply = more =>
    admin.apply(clusterKind, {
      metadata: { ...east, labels: { zone: 1 } },
      spec: { ...spec, ...more },
    });
  await apply();
  expect(await platform.hub.as('owner').get(clusterKind, east)).toMatchObject({
    metadata: { labels: { zone: '1' } },
    spec,
  });
  await expect(apply({ links: [{ title: 'x', url: 'javascript:x' }] })).rejects.toThrow(
    'spec.links[0].url',
  );
  await expect(apply({ provision: { class: 'lab', version: 'v1.35.0' } })).rejects.toThrow(
    'Its owner, group:default/team-shop, is responsible',
  );
});

test('the token is replaced on demand and on schedule, and the old one ends', async () => {
  const [first] = await hubTokens();
  await expect(platform.hub.atollctl('rotate east', '', 'owner')).rejects.toThrow(
    'Only platform admins',
  );
  await platform.hub.atollctl('rotate east');
  const [second, ...others] = await hubTokens();
  expect([second === first, others]).toEqual([false, []]);

  await platform.hub.restart({ clusters: { tokenRotation: { seconds: 3 } } });
  await expect.poll(hubTokens).not.toContain(second);
  await platform.hub.restart({});
  await untilReady(admin, clusterKind, east);
  expect(await admin.history(clusterKind, east)).toContainEqual(
    expect.objectContaining({ verb: 'rotate', actor: 'atoll' }),
  );
});

test('a revoked account deletes nothing, tells the owner, and a new import mends it', async () => {
  await admin.applyAll([project('shop'), namespace('shop', 'web')]);
  await untilReady(admin, projectNamespaceKind, web);
  await platform.lab
    .cluster('east')
    .kubectl(['delete', 'secret', '-latoll.dev/hub-token', '-natoll-system']);
  await expect
    .poll(() => platform.readiness(clusterKind, east))
    .toMatchObject({ reason: 'Unauthorized' });
  await expect
    .poll(() => platform.hub.notifications)
    .toMatchObject([
      { to: ['group:default/team-shop'], title: "Cluster east refuses Atoll's credential" },
    ]);
  expect((await admin.get(clusterKind, east)).status.version).toBeDefined();
  expect((await admin.get(projectNamespaceKind, web)).status.clusters).toMatchObject([
    { held: true },
  ]);
  expect(await platform.read('east', 'namespace', 'web')).toMatchObject({
    status: { phase: 'Active' },
  });

  await admin.importCluster({ ...east, connection: connectionOf('east') });
  await untilReady(admin, clusterKind, east);
  await untilReady(admin, projectNamespaceKind, web);
});

test('a certificate near its end is announced once, across restarts', async () => {
  const settings = { clusters: { expiryWarning: { years: 20 } } };
  const warnings = () => titlesSent().filter(title => title.includes('expires on'));
  await platform.hub.restart(settings);
  await expect.poll(warnings).toHaveLength(1);
  await platform.hub.restart(settings);

  await platform.lab.cluster('east').stopApi();
  await expect.poll(titlesSent).toContain('Cluster east is unreachable');
  expect(warnings()).toHaveLength(1);
});

test('a certificate from another authority is told apart from a cluster that is down', async () => {
  const impostor = createSecureServer(await servingCertificate(platform.lab, 'west'));
  impostor.listen(new URL(connectionOf('east').server).port, '127.0.0.1');
  await expect
    .poll(() => platform.readiness(clusterKind, east))
    .toMatchObject({ reason: 'BadCertificate' });
  await new Promise(resolve => impostor.close(resolve));
  await platform.lab.cluster('east').startApi();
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
