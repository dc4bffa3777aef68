import { join } from 'node:path';
import governance from '@atoll/backstage-plugin-atoll-backend-module-governance';
import lifecycle from '@atoll/backstage-plugin-atoll-backend-module-lifecycle';
import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import {
  clusterKind,
  exportRequestKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import {
  clusterSet,
  exportRequest,
  extensionInstall,
  namespace,
  project,
  workloadCluster,
} from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const MODULES = { governance, lifecycle, mesh };
let platform, hub, admin;

const grants = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-natoll-broker-lab'))?.items ?? [];
const restartWith = (...names) =>
  Object.assign(hub, { modules: names.map(name => MODULES[name]) }).restart();

beforeAll(async () => {
  const source = { folder: join(import.meta.dirname, 'hub/probe-chart') };
  platform = await openPlatform(['global', 'east'], {
    atoll: { extensions: [{ name: 'probe', source }] },
  });
  ({ hub } = platform);
  admin = hub.as('admin');
  await platform.lab.startEngines();
  await admin.applyAll([
    clusterSet('lab', { clusters: ['east'] }),
    project('shop'),
    namespace('shop', 'web'),
    workloadCluster('north', { class: 'lab', version: 'v1.33.4' }),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  const input = webServer('web', 'api', 'hi');
  await platform.lab.cluster('east').kubectl(['apply', '-f-'], { input });
  const request = exportRequest('shop', 'api', { namespace: 'web', clusters: ['east'] });
  await hub.as('owner').applyAll([request]);
  await admin.act(exportRequestKind, request.metadata, 'approve', { generation: 1 });
  await waitFor('the grant', async () => (await grants()).length === 1);
  await untilReady(admin, clusterKind, { name: 'north' });
});
afterAll(() => platform?.close());

test.each([
  ['governance', 'Project "shop"'],
  ['lifecycle', 'Cluster "north"'],
  ['mesh', 'ClusterSet "lab"; ExportRequest "api" in project "shop"'],
])('the hub does not start without %s while resources need it', async (missing, named) => {
  const others = Object.keys(MODULES).filter(name => name !== missing);
  await expect(restartWith(...others)).rejects.toThrow(
    `backend. Add @atoll/backstage-plugin-atoll-backend-module-${missing} for ${named}`,
  );
});

test('each module can go once its resources have, and the rest works on', async () => {
  await restartWith('governance', 'lifecycle', 'mesh');
  await hub.atollctl('delete exportrequest api -p shop --wait');
  expect(await grants()).toEqual([]);
  await hub.atollctl('delete clusterset lab --yes --wait');
  await hub.atollctl('delete cluster north --yes --wait');

  await restartWith('governance');
  await hub.atollctl('delete project shop --cascade --yes --wait');
  expect(await platform.read('east', 'namespace', 'web')).toBeUndefined();

  await restartWith();
  const spec = { extension: 'probe', cluster: 'east', namespace: 'tools', values: { text: 'hi' } };
  await admin.applyAll([extensionInstall('probe', spec)]);
  await untilReady(admin, extensionInstallKind, { name: 'probe' });
  await hub.atollctl('delete cluster east --yes --wait');
  expect(await platform.exists(clusterKind, { name: 'east' })).toBe(false);
});
