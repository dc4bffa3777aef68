import { clusterKind, extensionInstallKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { clusterSet, workloadCluster } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { reportVersion } from './hub/reportVersion';

const NOTE = 'Kubernetes 1.99.1 is untested: Atoll is tested up to 1.34';
const lifecycle = { hostedControlPlanes: { enabled: true } };
const global = { name: 'global' };
let platform, admin, newer;

beforeAll(async () => {
  platform = await openPlatform([], {
    spare: ['global'],
    atoll: { lifecycle, clusters: { versions: { max: '1.98' } } },
  });
  admin = platform.hub.as('admin');
  newer = await reportVersion(platform.lab, 'global', 'v1.99.1');
});
afterAll(() => platform?.close().finally(() => newer?.close()));

const importNewer = () =>
  admin.importCluster({ ...global, role: 'global', connection: newer.connection });
const tryWorkload = version =>
  admin.applyAll([workloadCluster('tenant', { version, controlPlane: { type: 'hosted' } })], {
    dryRun: true,
  });

test('a max that an admin set refuses an import and a workload cluster', async () => {
  const refusal = '1.99.1 is outside the accepted 1.30 to 1.98';
  await expect(importNewer()).rejects.toThrow(refusal);
  await expect(tryWorkload('v1.99.1')).rejects.toThrow(refusal);
});

test('by default it is imported, and the preflight and its readiness say that it is untested', async () => {
  await platform.hub.restart({ lifecycle });
  const { checks } = await importNewer();
  expect(checks.filter(each => each.status !== 'passed')).toMatchObject([
    { name: 'version', status: 'warning', message: NOTE },
  ]);
  await untilReady(admin, clusterKind, global);
  expect((await platform.readiness(clusterKind, global)).message).toBe(`Connected, but ${NOTE}`);
});

test("the mesh's charts install on it", async () => {
  await admin.applyAll([clusterSet('lab', { clusters: ['global'] })]);
  await expect
    .poll(async () => (await admin.list(extensionInstallKind)).filter(each => each.status.release))
    .toHaveLength(2);
});

test('the dry run of a workload cluster warns only past the tested versions', async () => {
  await platform.lab.startEngines();
  expect((await tryWorkload('v1.99.1'))[0].warnings).toEqual([NOTE]);
  expect((await tryWorkload('v1.34.3'))[0].warnings ?? []).toEqual([]);
});
