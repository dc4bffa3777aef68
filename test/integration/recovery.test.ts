import { join } from 'node:path';
import {
  clusterKind,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  projectKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startPostgres, untilReady, waitFor, webServer } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { postgresAt, sqliteIn } from './hub/TestHub';

const shop = members => project('shop', { members });
const developer = name => [{ ref: `user:default/${name}`, role: 'developer' }];
const web = pods => namespace('shop', 'web', [{ name: 'east', quota: { pods } }]);
let platform, postgres, hub, admin, backup;

const pg = (program, ...args) =>
  execa(program, args, {
    env: {
      PGHOST: postgres.host,
      PGPORT: `${postgres.port}`,
      PGUSER: postgres.user,
      PGPASSWORD: postgres.password,
    },
  });
const grantedOnBroker = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-A'))?.items
    .map(each => each.spec.service)
    .sort()
    .join();
const held = async () => (await admin.list(recoveryKind))[0];
const importAll = async () => {
  for (const name of ['global', 'east']) {
    await admin.importCluster({
      name,
      role: name === 'global' ? name : undefined,
      connection: platform.lab.cluster(name).connection,
    });
    await untilReady(admin, clusterKind, { name });
  }
};

/** Each object that Atoll or Helm made, with its version. */
async function everything() {
  const types = {
    global: 'atoll,secrets,serviceaccounts',
    east: 'namespaces,rolebindings,serviceexports,secrets',
  };
  const lists = await Promise.all(
    Object.entries(types).map(([cluster, kinds]) => platform.read(cluster, kinds, '-A')),
  );
  return lists.flatMap(({ items }) =>
    items
      .filter(({ metadata: { labels = {} } }) => labels['atoll.dev/managed'] ?? labels.owner)
      .map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.resourceVersion}`),
  );
}

async function exportService(name) {
  await platform.lab
    .cluster('east')
    .kubectl(['apply', '-f-'], { input: webServer('web', name, 'Hello') });
  await hub
    .as('owner')
    .applyAll([exportRequest('shop', name, { namespace: 'web', clusters: ['east'] })]);
  await waitFor('the approval', () =>
    admin.act(exportRequestKind, { name, project: 'shop' }, 'approve', { generation: 1 }),
  );
  await waitFor('the export', () => platform.read('east', 'serviceexport', name, '-nweb'));
}

beforeAll(async () => {
  platform = await openPlatform([], { spare: ['global', 'east'] });
  postgres = await startPostgres(join(platform.lab.dir, 'postgres'));
  backup = join(platform.lab.dir, 'atoll.dump');
  hub = Object.assign(platform.hub, { database: postgresAt(postgres) });
  await hub.restart();
  admin = hub.as('admin');
  await importAll();
  await admin.applyAll([
    clusterSet('lab', { clusters: ['east'], cable: 'none' }),
    shop(developer('lee')),
    web(3),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  for (const name of ['kept', 'revoked']) await exportService(name);
});
afterAll(async () => {
  await hub?.stop();
  await postgres?.stop();
  await platform?.close();
});

test('an older backup holds all writes, and lists the differences', async () => {
  await expect.poll(grantedOnBroker).toBe('kept,revoked');
  await pg('pg_dump', '--format=custom', `--file=${backup}`, 'backstage_plugin_atoll');
  await admin.act(exportRequestKind, { name: 'revoked', project: 'shop' }, 'revoke');
  await admin.applyAll([shop(developer('kim')), web(9), namespace('shop', 'later')]);
  await exportService('later');
  await expect.poll(grantedOnBroker).toBe('kept,later');
  await expect
    .poll(() => platform.read('east', 'serviceexport', 'revoked', '-nweb'))
    .toBeUndefined();
  for (const name of ['web', 'later'])
    await untilReady(admin, projectNamespaceKind, { name, project: 'shop' });
  expect(await held()).toBeUndefined();

  await hub.stop();
  const before = await everything();
  await pg('dropdb', '--force', 'backstage_plugin_atoll');
  await pg('pg_restore', '--create', '--dbname=postgres', backup);
  await hub.start();
  await expect
    .poll(async () => (await held())?.status.differences)
    .toEqual(
      expect.arrayContaining([
        {
          cluster: 'global',
          onResume: 'StaysRevoked',
          what: expect.stringContaining('Create ExportGrant atoll-broker-lab/shop.revoked'),
        },
        {
          cluster: 'global',
          onResume: 'Stays',
          what: expect.stringContaining('ExportGrant/shop/later'),
        },
        {
          cluster: 'east',
          onResume: 'IsWritten',
          what: 'Change ResourceQuota web/atoll: spec.hard.pods from "9" to "3"',
        },
        {
          cluster: 'east',
          onResume: 'IsWritten',
          what: expect.stringMatching(/^Change RoleBinding web.*kim"] to .*lee"]$/),
        },
        { cluster: 'east', onResume: 'Stays', what: expect.stringContaining('Namespace later') },
      ]),
    );
  await admin.applyAll([namespace('shop', 'meanwhile')]);
  await expect
    .poll(() => hub.atollctl('get namespace meanwhile -p shop'))
    .toContain('Atoll holds its writes');
  expect(await everything()).toEqual(before);
  await expect
    .poll(() => hub.notifications.map(each => each.title))
    .toContain('Atoll holds its writes');
});

test('the hold outlasts a restart, and resuming brings no revoked grant back and deletes no namespace', async () => {
  await hub.restart();
  expect(await held()).toBeDefined();
  await expect(hub.atollctl('resume', '', 'auditor')).rejects.toThrow('Only platform admins');
  expect(await hub.atollctl('resume')).toContain('Stays on east: Namespace later');
  await untilReady(admin, projectNamespaceKind, { name: 'meanwhile', project: 'shop' });
  await expect
    .poll(async () => (await admin.list(exportGrantKind)).map(each => each.spec.service))
    .toEqual(['kept']);
  await expect
    .poll(
      async () =>
        (await admin.get(exportRequestKind, { name: 'revoked', project: 'shop' })).status.phase,
    )
    .toBe('Pending');
  expect(await grantedOnBroker()).toBe('kept,later');
  await expect
    .poll(() => platform.read('east', 'serviceexport', 'revoked', '-nweb'))
    .toBeUndefined();
  expect((await platform.read('east', 'namespace', 'later')).status.phase).toBe('Active');
  expect(await held()).toBeUndefined();
});

test('a grant that the database lacks is reported, and ends with the next decision on its service', async () => {
  const strays = async () => (await admin.get(clusterSetKind, { name: 'lab' })).status.strayGrants;
  await expect.poll(strays).toMatchObject([{ namespace: 'web', service: 'later' }]);
  await expect
    .poll(() => hub.notifications.map(each => each.title))
    .toContain('Cluster set lab has grants in force that the database lacks');
  await hub
    .as('owner')
    .applyAll([
      exportRequest('shop', 'again', { namespace: 'web', service: 'later', clusters: ['east'] }),
    ]);
  await hub.atollctl('revoke again -p shop');
  await expect.poll(grantedOnBroker).toBe('kept');
  await expect.poll(strays).toBeUndefined();
});

test('in an open set, a restore brings no revoked export back either', async () => {
  const name = { name: 'open', project: 'shop' };
  const exported = () => platform.read('east', 'serviceexport', 'open', '-nweb');
  const set = exports =>
    admin.applyAll([clusterSet('lab', { clusters: ['east'], cable: 'none', exports })], {
      confirm: 'lab',
    });
  await set('open');
  await admin.applyAll([exportRequest('shop', 'open', { namespace: 'web', clusters: ['east'] })]);
  await expect.poll(exported).toBeDefined();
  await expect
    .poll(() => platform.readiness(exportRequestKind, name))
    .toMatchObject({ reason: 'NotExported' });
  await pg('pg_dump', '--format=custom', `--file=${backup}`, 'backstage_plugin_atoll');
  await admin.act(exportRequestKind, name, 'revoke');
  await expect.poll(exported).toBeUndefined();

  await hub.stop();
  await pg('dropdb', '--force', 'backstage_plugin_atoll');
  await pg('pg_restore', '--create', '--dbname=postgres', backup);
  await hub.start();
  await expect
    .poll(async () => (await held())?.status.differences)
    .toContainEqual({
      cluster: 'east',
      onResume: 'StaysRevoked',
      what: 'Create ServiceExport web/open again',
    });
  await hub.atollctl('resume');
  await expect
    .poll(() => platform.readiness(exportRequestKind, name))
    .toMatchObject({ reason: 'Revoked' });
  expect(await exported()).toBeUndefined();
  await set('approval');
  await expect
    .poll(() => platform.read('global', 'meshpolicy', 'policy', '-natoll-broker-lab'))
    .toMatchObject({ spec: { exports: 'approval' } });
  await expect
    .poll(() => platform.read('east', 'serviceexport', 'revoked', '-nweb'))
    .toBeUndefined();
});

test('on an empty database, the clusters that are imported again stay as they are', async () => {
  const { spec } = await admin.get(projectKind, { name: 'shop' });
  await hub.stop();
  const before = await everything();
  await Object.assign(hub, { database: sqliteIn(join(platform.lab.dir, 'empty')) }).start();
  await importAll();
  await admin.applyAll([
    clusterSet('lab', { clusters: ['east'], cable: 'none' }),
    project('shop', spec),
    namespace('shop', 'new'),
  ]);
  await expect
    .poll(async () => (await held())?.spec.clusters.map(each => each.cause))
    .toEqual(['OtherDatabase', 'OtherDatabase']);
  await expect
    .poll(() => hub.atollctl('describe recovery hub'))
    .toMatch(/Create Namespace new[^]*Namespace web/);
  expect(await everything()).toEqual(before);
});

test('after resuming, the set takes over the releases and keeps the grants that it finds', async () => {
  await hub.atollctl('resume');
  const releases = async () =>
    (await admin.list(extensionInstallKind)).map(({ status }) => status.release?.revision);
  await expect.poll(releases).toEqual([1, 1]);
  await expect
    .poll(async () => (await admin.get(clusterSetKind, { name: 'lab' })).status.strayGrants)
    .toMatchObject([{ service: 'kept' }]);
  expect(await grantedOnBroker()).toBe('kept');
});
