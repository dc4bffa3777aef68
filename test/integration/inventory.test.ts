import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clusterInventoryKind, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, untilReady } from '../lab';
import { looseCrd } from '../lab/clusters/looseCrd';
import { openPlatform } from './hub/openPlatform';

const UPSTREAM = join(process.env.ATOLL_UPSTREAM_CRDS ?? '/', 'inventory-clusterprofiles.yaml');
const NAME = { name: 'fleet' };
let platform, admin;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east']);
  admin = platform.hub.as('admin');
});
afterAll(() => platform?.close());

const profiles = async () =>
  (await platform.read('global', 'clusterprofiles', '-nfleet-inventory'))?.items ?? [];
const east = async () => (await profiles()).find(each => each.metadata.name === 'east');
const change = async spec => {
  const { spec: before } = await admin.get(clusterInventoryKind, NAME);
  await admin.apply(clusterInventoryKind, { metadata: NAME, spec: { ...before, ...spec } });
  await untilReady(admin, clusterInventoryKind, NAME);
};

test('an inventory names the missing CRD, and publishes every cluster once that is there', async () => {
  await platform.hub.atollctl(`apply -f ${ROOT}/docs/examples/inventory.yaml`);
  await expect
    .poll(() => platform.readiness(clusterInventoryKind, NAME))
    .toMatchObject({ reason: 'NoInventoryApi' });
  const input = existsSync(UPSTREAM)
    ? readFileSync(UPSTREAM, 'utf8')
    : JSON.stringify(
        looseCrd('multicluster.x-k8s.io/v1alpha1', 'ClusterProfile', 'clusterprofiles'),
      );
  await platform.lab.cluster('global').kubectl(['apply', '--server-side', '-f-'], { input });

  await untilReady(admin, clusterInventoryKind, NAME);
  expect((await profiles()).map(each => each.metadata.name)).toEqual(['east', 'global']);
  const { metadata, spec, status } = await east();
  expect(metadata.labels['x-k8s.io/cluster-manager']).toBe(spec.clusterManager.name);
  expect(status).toEqual({
    conditions: [expect.objectContaining({ type: 'ControlPlaneHealthy', status: 'True' })],
    version: { kubernetes: '1.34.3' },
    properties: expect.arrayContaining([{ name: 'atoll.dev/role', value: 'third-party' }]),
  });
});

test('only platform admins publish, and only on a cluster that there is', async () => {
  const inventory = cluster => ({ metadata: { name: 'other' }, spec: { cluster, namespace: 'x' } });
  await expect(
    platform.hub.as('owner').apply(clusterInventoryKind, inventory('east')),
  ).rejects.toThrow('Only platform admins');
  await expect(admin.apply(clusterInventoryKind, inventory('eats'))).rejects.toThrow('"eats"');
});

test('an access provider gives address and authority, and no credential', async () => {
  await change({ accessProvider: 'company-sso' });
  const { server, ca } = platform.lab.cluster('east').connection;
  expect((await east()).status.accessProviders).toEqual([
    { name: 'company-sso', cluster: { server, 'certificate-authority-data': btoa(ca) } },
  ]);
  await change({ accessProvider: undefined });
  expect((await east()).status.accessProviders).toBeUndefined();
});

test('profiles follow labels, the selector and health, and a restart writes none', async () => {
  const { spec } = await admin.get(clusterKind, { name: 'east' });
  await admin.apply(clusterKind, { metadata: { name: 'east', labels: { env: 'prod' } }, spec });
  await change({ selector: { matchLabels: { env: 'prod' } } });
  await expect.poll(profiles).toMatchObject([{ metadata: { labels: { env: 'prod' } } }]);

  const before = await east();
  await platform.hub.restart();
  await change({ selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } });
  expect((await east()).metadata.resourceVersion).toBe(before.metadata.resourceVersion);

  await platform.lab.cluster('east').stopApi();
  await expect
    .poll(async () => (await east()).status.conditions)
    .toMatchObject([{ status: 'False', reason: 'Unreachable' }]);
});

test('moved to a cluster that cannot take them, it leaves no profile behind', async () => {
  const { spec } = await admin.get(clusterInventoryKind, NAME);
  await admin.apply(clusterInventoryKind, { metadata: NAME, spec: { ...spec, cluster: 'east' } });
  await expect.poll(profiles).toEqual([]);
  await change({ cluster: 'global', namespace: 'second' });
});

test('deleting the inventory removes its profiles', async () => {
  const names = () => platform.lab.cluster('global').kubectl(['get', 'clusterprofiles', '-A']);
  expect(await names()).toContain('east');
  await platform.hub.atollctl('delete inventory fleet --wait');
  expect(await names()).toBe('');
});
