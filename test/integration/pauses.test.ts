import { join } from 'node:path';
import {
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  extensionRolloutKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ATOLLCTL, untilReady, waitFor, webServer } from '../lab';
import {
  clusterSet,
  exportRequest,
  extensionInstall,
  extensionRollout,
  namespace,
  project,
} from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const WEST = [{ name: 'west' }];
const BROKER = '-natoll-broker-lab';
const annotations = { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' };
const paused = document => ({ ...document, metadata: { ...document.metadata, annotations } });
const lab = spec => clusterSet('lab', { clusters: ['east', 'west'], ...spec });
const request = (name, spec) =>
  exportRequest('shop', name, { namespace: 'web', clusters: ['west'], ...spec });
let platform, hub, admin;

beforeAll(async () => {
  const source = { folder: join(import.meta.dirname, 'hub/probe-chart') };
  platform = await openPlatform(['global', 'east', 'west'], {
    atoll: { extensions: [{ name: 'probe', source }] },
  });
  ({ hub } = platform);
  admin = hub.as('admin');
  await admin.applyAll([
    project('shop', { clusters: WEST }),
    namespace('shop', 'web', WEST),
    lab(),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  for (const name of ['api', 'cart', 'mail', 'stock'])
    await platform.lab
      .cluster('west')
      .kubectl(['apply', '-f-'], { input: webServer('web', name, 'hi') });
  await waitFor('the agents', () =>
    platform.read('west', 'crd', 'serviceexports.multicluster.x-k8s.io'),
  );
});
afterAll(() => platform?.close());

const inBroker = async type => (await platform.read('global', type, BROKER))?.items ?? [];
const grantsFor = service => async () =>
  (await inBroker('exportgrants.atoll.dev'))
    .map(each => each.spec)
    .filter(each => each.service === service);
const serviceExport = name => () => platform.read('west', 'serviceexport', name, '-nweb');

async function warningsOf(line, input) {
  const env = { ATOLL_URL: hub.url, ATOLL_TOKEN: hub.tokenOf('admin') };
  return (await execa('node', [ATOLLCTL, ...line.split(' ')], { env, input })).stderr;
}

async function pause(kind, document) {
  await admin.applyAll([paused(document)]);
  await expect
    .poll(async () => (await admin.get(kind, document.metadata)).status.conditions)
    .toContainEqual(expect.objectContaining({ type: 'Paused' }));
}

async function approve(name) {
  await hub.as('owner').applyAll([request(name)]);
  await waitFor('the approval', () => hub.atollctl(`approve ${name} -p shop`));
  await expect.poll(grantsFor(name)).toHaveLength(1);
}

describe('a paused request', () => {
  test('narrows its grant, and ends it when it is deleted', async () => {
    await approve('api');
    await pause(exportRequestKind, request('api'));
    await admin.applyAll([paused(request('api', { consumers: ['west'] }))]);
    await expect.poll(grantsFor('api')).toMatchObject([{ consumers: ['west'] }]);
    expect(await warningsOf('delete request api -p shop --yes')).toContain('ends at once');
    await expect.poll(grantsFor('api')).toEqual([]);
    await expect.poll(() => admin.list(exportGrantKind)).toEqual([]);
  });

  test('takes no other change then, and goes once the pause is ended', async () => {
    const narrowed = request('api', { consumers: ['west'] });
    await expect
      .poll(() => platform.readiness(exportRequestKind, narrowed.metadata))
      .toMatchObject({
        reason: 'Deleting',
        message: expect.stringContaining('waits for its pause'),
      });
    for (const document of [paused(narrowed), request('api')])
      await expect(admin.applyAll([document])).rejects.toThrow('is being deleted');
    expect(await hub.atollctl('apply -f - --wait', JSON.stringify(narrowed))).toContain(
      'configured, and is being deleted',
    );
    expect(await platform.exists(exportRequestKind, narrowed.metadata)).toBe(false);
  });

  test.each([
    ['is revoked', 'cart', () => hub.atollctl('revoke cart -p shop')],
    [
      'expires',
      'mail',
      // A time so near may have passed on arrival, and is then refused.
      () =>
        waitFor('a short notice', () =>
          hub.atollctl(`revoke mail -p shop --at ${new Date(Date.now() + 4_000).toISOString()}`),
        ),
    ],
  ])('in an open set loses its ServiceExport when it %s', async (_, name, end) => {
    await admin.applyAll([lab({ exports: 'open' })], { confirm: 'lab' });
    await admin.applyAll([request(name)]);
    await expect.poll(serviceExport(name)).toBeDefined();
    await pause(exportRequestKind, request(name));
    await end();
    await expect.poll(serviceExport(name)).toBeUndefined();
  });
});

test('a cluster is not removed from under a paused namespace or install', async () => {
  const remove = () => hub.atollctl('delete cluster west --dry-run');
  const install = (await admin.list(extensionInstallKind)).find(
    each => each.spec.cluster === 'west',
  );
  const { apiVersion, kind, metadata, spec } = install;
  for (const [type, document] of [
    [projectNamespaceKind, namespace('shop', 'web', WEST)],
    [extensionInstallKind, { apiVersion, kind, metadata: { name: metadata.name }, spec }],
  ]) {
    await pause(type, document);
    await expect(remove()).rejects.toThrow(new RegExp(`${type.kind} .* is paused. End its pause`));
    await admin.applyAll([document]);
  }
  expect(await remove()).toContain('dry run');
});

test('atollctl tells of a pause before it asks to confirm a deletion', async () => {
  const web = namespace('shop', 'web', WEST);
  const remove = () =>
    hub.atollctl('delete projectnamespace web -p shop').catch(error => error.stderr);
  await pause(projectNamespaceKind, web);
  expect(await remove()).toMatch(/web is paused until 2999-01-01T00:00:00Z.*Add --yes/s);
  await admin.applyAll([web]);
  expect(await remove()).not.toContain('paused');
});

test('a project that waits for a paused namespace names the pause', async () => {
  const held = namespace('old', 'held', WEST);
  await admin.applyAll([project('old', { clusters: WEST }), held]);
  await pause(projectNamespaceKind, held);
  await hub.atollctl('delete project old --cascade --yes');
  await expect
    .poll(() => platform.readiness(projectKind, { name: 'old' }))
    .toMatchObject({ message: 'Waiting for its namespaces: held (paused)' });
  await hub.atollctl('apply -f - --wait', JSON.stringify(held));
  await expect.poll(() => platform.exists(projectKind, { name: 'old' })).toBe(false);
});

test('so does a rollout that waits for a paused install', async () => {
  const spec = { extension: 'probe', namespace: 'tools', selector: {}, values: { text: 'hi' } };
  await hub.atollctl('apply -f - --wait', JSON.stringify(extensionRollout('probe', spec)));
  const install = await admin.get(extensionInstallKind, { name: 'probe.east' });
  await pause(extensionInstallKind, extensionInstall('probe.east', install.spec));
  await hub.atollctl('delete extensionrollout probe --yes');
  await expect
    .poll(() => platform.readiness(extensionRolloutKind, { name: 'probe' }))
    .toMatchObject({ message: 'Leaving east (paused)' });
});

test('atollctl tells of the pause of what it prunes', async () => {
  await admin.applySource({
    items: [project('kept'), paused(project('pruned'))],
    source: { name: 'git' },
  });
  expect(
    await warningsOf('apply -f - --source git --prune --yes', JSON.stringify(project('kept'))),
  ).toContain('project/pruned is paused until 2999');
});

describe('a paused set', () => {
  const policy = async () => (await inBroker('meshpolicies.atoll.dev'))[0].spec;
  const members = async () =>
    (await inBroker('meshmembers.atoll.dev')).map(each => each.metadata.name);
  const mayRead = cluster =>
    platform.lab
      .cluster('global')
      .kubectl([
        ...['get', 'meshmembers.atoll.dev', BROKER],
        `--as=system:serviceaccount:atoll-broker-lab:member-${cluster}`,
      ])
      .then(Boolean, error => (/Forbidden/.test(error.message) ? false : Promise.reject(error)));

  test('refuses to replace its tokens', async () => {
    await pause(clusterSetKind, lab({ exports: 'open' }));
    await expect(admin.act(clusterSetKind, { name: 'lab' }, 'rotate')).rejects.toThrow(
      'End the pause first',
    );
  });

  test('takes a stricter policy', async () => {
    expect(await policy()).toMatchObject({ exports: 'open', network: 'flat' });
    await admin.applyAll([paused(lab({ network: 'exports-only' }))]);
    await expect.poll(policy).toMatchObject({ exports: 'approval', network: 'exports-only' });
  });

  test('shuts a former member out, and takes no looser policy', async () => {
    expect([await members(), await mayRead('east')]).toEqual([['east', 'west'], true]);
    await admin.applyAll([paused(lab({ clusters: ['west'] }))], { confirm: 'lab' });
    await expect
      .poll(async () => [await members(), await mayRead('east')])
      .toEqual([['west'], false]);
    expect([(await policy()).network, await mayRead('west')]).toEqual(['exports-only', true]);
  });

  test('names the exports of a member that would leave', async () => {
    await approve('stock');
    const [{ destroys }] = await admin.applyAll([paused(lab({ clusters: [] }))], { dryRun: true });
    expect(destroys).toContain('west stops exporting stock.web until it joins again');
  });

  test('ends its grants when it is deleted', async () => {
    await admin.delete(clusterSetKind, { name: 'lab' }, { confirm: 'lab' });
    await expect.poll(grantsFor('stock')).toEqual([]);
  });
});
