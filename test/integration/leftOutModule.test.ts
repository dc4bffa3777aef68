import mesh from '@atoll/backstage-plugin-atoll-backend-module-mesh';
import {
  exportRequestKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const web = { name: 'web', project: 'shop' };
const request = exportRequest('shop', 'api', { namespace: 'web', clusters: ['east'] });
let platform, hub, admin, allModules;

const grants = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-natoll-broker-lab'))?.items ?? [];
const restartWith = modules => Object.assign(hub, { modules }).restart();
const leaveOutMesh = () => restartWith(allModules.filter(each => each !== mesh));

beforeAll(async () => {
  platform = await openPlatform(['global', 'east']);
  ({ hub } = platform);
  [admin, allModules] = [hub.as('admin'), hub.modules];
  await admin.applyAll([
    clusterSet('lab', { clusters: ['east'] }),
    ...[project('shop'), namespace('shop', 'web')],
    ...[project('blog'), namespace('blog', 'posts')],
  ]);
  await untilReady(admin, projectNamespaceKind, web);
  const input = webServer('web', 'api', 'hi');
  await platform.lab.cluster('east').kubectl(['apply', '-f-'], { input });
  await hub.as('owner').applyAll([request]);
  await admin.act(exportRequestKind, { name: 'api', project: 'shop' }, 'approve', {
    generation: 1,
  });
  await waitFor('the grant', async () => (await grants()).length === 1);
  await leaveOutMesh();
});
afterAll(() => platform?.close());

test.each([
  ['namespace web -p shop --release', /ExportRequest \S*api/],
  ['project shop', /ExportRequest \S*api/],
  ['cluster east', /ClusterSet \S*lab/],
])("without the mesh's module, deleting %s is refused", async (what, named) => {
  const error = await hub.atollctl(`delete ${what} --yes`).catch(each => each);
  expect(error.message).toContain('whose module is not installed');
  expect(error.message).toMatch(named);
  expect((await admin.get(projectNamespaceKind, web)).metadata.deletionTimestamp).toBeUndefined();
});

test('what none of its resources names is deleted as usual', async () => {
  await hub.atollctl('delete project blog --wait');
  expect(await platform.exists(projectKind, { name: 'blog' })).toBe(false);
});

test('a deletion that began earlier waits for the module, and then ends the grant', async () => {
  await restartWith(allModules);
  const annotations = { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' };
  await admin.applyAll([{ ...request, metadata: { ...request.metadata, annotations } }]);
  await hub.atollctl('delete namespace web -p shop --release');
  await leaveOutMesh();
  await expect
    .poll(async () => (await platform.readiness(projectNamespaceKind, web)).message)
    .toContain('whose module is not installed');

  await restartWith(allModules);
  await admin.applyAll([request]);
  await expect.poll(() => platform.exists(projectNamespaceKind, web)).toBe(false);
  expect(await grants()).toEqual([]);
});
