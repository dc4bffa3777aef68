import { projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { clusterSet, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const BOTH = [{ name: 'east' }, { name: 'west' }];
const BUDGET = {
  quota: { 'requests.memory': '16Gi', pods: 50 },
  namespaceDefault: { 'requests.memory': '1.5Gi', pods: 2 },
};
const shop = spec => project('shop', { clusters: [{ name: 'east', ...BUDGET }, BOTH[1]], ...spec });
let platform, admin, owner;

beforeAll(async () => {
  platform = await openPlatform(['east', 'west'], { spare: ['global'] });
  [admin, owner] = ['admin', 'owner'].map(user => platform.hub.as(user));
  await admin.applyAll([shop()]);
});
afterAll(() => platform?.close());

const kubectl = (cluster, ...args) => platform.lab.cluster(cluster).kubectl(args);
const quotaOf = async name =>
  (await platform.read('east', 'resourcequota', 'atoll', '-n', name))?.spec.hard;
const may = (user, ...args) =>
  platform.lab
    .cluster('east')
    .kubectl(['auth', 'can-i', ...args], { user })
    .catch(error => error.stdout);

async function make(name, clusters = BOTH, projectName = 'shop') {
  const [{ resource }] = await owner.applyAll([namespace(projectName, name, clusters)]);
  await untilReady(owner, projectNamespaceKind, resource.metadata);
  return resource.metadata;
}

test('a namespace appears on both clusters, with its quota and roles', async () => {
  await make('web', [{ name: 'east', quota: { pods: 20 } }, BOTH[1]]);
  expect(await quotaOf('web')).toEqual({ 'requests.memory': '1536Mi', pods: '20' });
  expect(await platform.read('west', 'resourcequota', 'atoll', '-nweb')).toBeUndefined();
  expect((await platform.read('west', 'rolebindings', '-nweb')).items).toHaveLength(2);

  await expect.poll(() => may('developer', 'create', 'deployments', '-nweb')).toBe('yes');
  expect(await may('developer', 'create', 'deployments', '-ndefault')).toBe('no');
  expect(await may('owner', 'update', 'resourcequotas', '-nweb')).toBe('no');
  expect(await may('outsider', 'list', 'pods', '-nweb')).toBe('no');
});

test('a restart of the hub rewrites nothing', async () => {
  const applies = async () =>
    (await kubectl('east', 'get', '--raw', '/metrics'))
      .split('\n')
      .filter(line =>
        /^apiserver_request_total.*resource="(resourcequotas|limitranges)".*APPLY/.test(line),
      );
  const before = await applies();
  await platform.hub.restart();
  await make('after-restart', [BOTH[1]]);
  await kubectl('east', 'delete', 'rolebindings', '--all', '-nweb', '--wait=false');
  await expect
    .poll(async () => (await platform.read('east', 'rolebindings', '-nweb'))?.items)
    .toHaveLength(2);
  expect(before).not.toEqual([]);
  expect(await applies()).toEqual(before);
});

test("someone else's namespace is neither adopted nor deleted", async () => {
  await kubectl('east', 'create', 'namespace', 'taken');
  await expect(owner.applyAll([namespace('shop', 'taken')])).rejects.toThrow(
    'east has a namespace "taken" already',
  );
  const [{ resource }] = await platform.takeNameFirst('east', namespace('shop', 'theirs'));
  await expect
    .poll(async () => (await platform.readiness(projectNamespaceKind, resource.metadata)).message)
    .toContain('Namespace theirs already exists');
  await owner.delete(projectNamespaceKind, resource.metadata, { confirm: 'theirs' });
  await expect.poll(() => platform.exists(projectNamespaceKind, resource.metadata)).toBe(false);
  expect((await platform.read('east', 'namespace', 'theirs')).status.phase).toBe('Active');
});

test('a cluster that is down delays only itself', async () => {
  await platform.lab.cluster('west').stopApi();
  const [{ resource }] = await owner.applyAll([namespace('shop', 'patient', BOTH)]);
  await expect
    .poll(async () => (await owner.get(projectNamespaceKind, resource.metadata)).status.clusters)
    .toMatchObject([
      { ready: true },
      { ready: false, message: expect.stringContaining('Cannot reach') },
    ]);
  await platform.lab.cluster('west').startApi();
  await untilReady(owner, projectNamespaceKind, resource.metadata);
});

test('deleting asks for the name; dropping a cluster keeps what is there', async () => {
  const name = await make('short-lived');
  await make('short-lived', [BOTH[0]]);
  const dropped = await platform.read('west', 'namespace', 'short-lived');
  expect(dropped.metadata.labels).toEqual({ 'kubernetes.io/metadata.name': 'short-lived' });

  await make('short-lived', [BOTH[0], { name: 'west', import: true }]);
  await expect(owner.delete(projectNamespaceKind, name)).rejects.toThrow(
    'Confirm it with its name',
  );
  await owner.delete(projectNamespaceKind, name, { confirm: 'short-lived' });
  await expect.poll(() => platform.exists(projectNamespaceKind, name)).toBe(false);
  expect(await platform.read('east', 'namespace', 'short-lived')).toBeUndefined();
});

test('an import warns of a looser level, and a release gives back the labels that it replaced', async () => {
  const level = 'pod-security.kubernetes.io/enforce';
  const own = { 'kubernetes.io/metadata.name': 'strict', [level]: 'restricted', team: 'old' };
  const labels = async () => (await platform.read('west', 'namespace', 'strict')).metadata.labels;
  const write = async spec =>
    (
      await admin.applyAll([namespace('shop', 'strict', [{ name: 'west', import: true }], spec)])
    )[0];
  await kubectl('west', 'create', 'namespace', 'strict');
  await kubectl('west', 'label', 'namespace', 'strict', `${level}=restricted`, 'team=old');

  const warnings = [expect.stringContaining('drops from restricted')];
  const { resource } = await write({ mode: 'observe' });
  await untilReady(admin, projectNamespaceKind, resource.metadata);
  expect(await write({})).toMatchObject({ warnings });
  await expect.poll(labels).toMatchObject({ [level]: 'baseline' });
  await write({ labels: { team: 'new', tier: 'web' } });
  await expect.poll(labels).toMatchObject({ team: 'new', tier: 'web' });

  await write({ mode: 'observe' });
  await expect.poll(labels).toEqual(own);
  expect(await platform.hub.atollctl('delete projectnamespace strict -p shop --wait')).toContain(
    'released',
  );
  expect(await labels()).toEqual(own);
});

test('a removed member loses access, and a deleted project releases its namespaces', async () => {
  await owner.applyAll([shop({ members: [] })]);
  await expect.poll(() => may('developer', 'list', 'secrets', '-nweb')).toBe('no');

  await admin.applyAll([project('brief')]);
  await make('brief-web', [BOTH[0]], 'brief');
  const { uid } = (await admin.get(projectKind, { name: 'brief' })).metadata;
  await expect(owner.applyAll([namespace('brief', 'web')])).rejects.toThrow(
    'project "shop" owns "web"',
  );
  expect(await platform.hub.atollctl('delete project brief')).toContain('brief-web is released');
  await expect.poll(() => platform.exists(projectKind, { name: 'brief' })).toBe(false);
  await expect.poll(() => may('owner', 'list', 'secrets', '-nbrief-web')).toBe('no');
  expect(await platform.read('east', 'namespace', 'brief-web')).toMatchObject({
    metadata: { annotations: { 'atoll.dev/importable-by': uid } },
    status: { phase: 'Active' },
  });
});

test('with --cascade, after a question, a project takes its namespaces along', async () => {
  await admin.applyAll([project('doomed')]);
  await make('doomed-web', [BOTH[0]], 'doomed');
  await expect(platform.hub.atollctl('delete project doomed --cascade')).rejects.toThrow(
    'doomed-web is destroyed',
  );
  await platform.hub.atollctl('delete project doomed --cascade --yes --wait');
  expect(await platform.read('east', 'namespace', 'doomed-web')).toBeUndefined();
});

test('a name has one owner in a set, also when a cluster joins later', async () => {
  await admin.importCluster({
    name: 'global',
    role: 'global',
    connection: platform.lab.cluster('global').connection,
  });
  await admin.applyAll([
    project('one'),
    project('two', { clusters: [BOTH[1]] }),
    clusterSet('lab', { clusters: ['east'] }),
  ]);
  await make('shared', [BOTH[0]], 'one');
  await make('shared', [BOTH[1]], 'two');
  await expect(admin.applyAll([clusterSet('lab', { clusters: ['east', 'west'] })])).rejects.toThrow(
    'each have a namespace "shared"',
  );
});
