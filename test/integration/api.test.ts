import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import {
  atollPermission,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import {
  atollConditions,
  createAtollConditionalDecision,
} from '@atoll/backstage-plugin-atoll-node';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { sqliteIn, TestHub } from './hub/TestHub';

const decisions = new Map();
let platform, hub;

beforeAll(async () => {
  const authorizeConditional = async requests =>
    requests.map(({ permission }) => decisions.get(permission.name) ?? { result: 'ALLOW' });
  const policy = createServiceFactory({
    service: coreServices.permissions,
    deps: {},
    factory: () => ({ authorizeConditional }),
  });
  platform = await openPlatform(['east'], { features: [policy] });
  ({ hub } = platform);
  await hub.as('admin').applyAll([project('shop'), namespace('shop', 'web')]);
});
afterAll(() => platform?.close());

test('a policy can take away what a role gives', async () => {
  decisions.set('atoll.projectnamespace.create', { result: 'DENY' });
  await expect(hub.as('admin').applyAll([namespace('shop', 'api')])).rejects.toThrow(
    'denies atoll.projectnamespace.create',
  );
  decisions.set('atoll.project.delete', { result: 'DENY' });
  expect(await hub.as('admin').denied()).toEqual(['atoll.projectnamespace.create']);
  expect(await hub.as('admin').verbs(projectKind, { name: 'shop' })).toEqual(['update']);
  decisions.delete('atoll.project.delete');
});

test('a conditional rule narrows lists, reads and the feed, and widens nothing', async () => {
  const admin = hub.as('admin');
  await admin.applyAll([project('bank')]);
  const permission = atollPermission(projectKind, 'read');
  decisions.set(
    permission.name,
    createAtollConditionalDecision(permission, atollConditions.isInProject({ projects: ['bank'] })),
  );
  const names = items =>
    items.filter(item => item.kind === 'Project').map(item => item.name ?? item.metadata.name);
  expect(names(await admin.list(projectKind))).toEqual(['bank']);
  expect(names((await admin.changes({ since: 0 })).items)).toEqual(['bank']);
  expect(
    names(await admin.hubHistory().then(all => all.items.filter(entry => entry.revision))),
  ).toEqual(['bank']);
  await expect(admin.get(projectKind, { name: 'shop' })).rejects.toThrow(
    'denies atoll.project.read',
  );
  await expect(admin.history(projectKind, { name: 'shop' })).rejects.toThrow(
    'denies atoll.project.read',
  );
  expect(await hub.as('outsider').list(projectKind)).toEqual([]);
  expect(await admin.list(projectNamespaceKind)).toHaveLength(1);
});

test.each([
  ['/apply', '{"token": "s3cret', 'not a JSON object'],
  ['/apply', JSON.stringify({ items: ['x'.repeat(2 ** 20)] }), 'limit of 1 MiB'],
  ['/apply', '['.repeat(50_000) + ']'.repeat(50_000), 'limit of 32 levels'],
  ['/apply', JSON.stringify({ items: Array(501).fill({}) }), 'at most 500 documents'],
  ['/apply?dryrun=true', '{"items": []}', 'Unrecognized key: "dryrun"'],
  ['/resources/projects/a%00b/actions/x', '{}', 'name: must be lower-case'],
])('bad input is refused with its cause (%#)', async (path, body, cause) => {
  const headers = { authorization: `Bearer ${hub.tokenOf('admin')}` };
  const response = await fetch(`${hub.url}/api/atoll/v1alpha1${path}`, {
    method: 'POST',
    headers,
    body,
  });
  const answer = await response.json();
  expect([response.status, answer.error.message]).toEqual([400, expect.stringContaining(cause)]);
  expect(JSON.stringify(answer)).not.toContain('s3cret');
});

test.each([
  [{ helm: { binary: '/no/such/helm' } }, 'set atoll.helm.binary'],
  [{ helm: { binary: 'echo' } }, 'Install Helm 4'],
  [{ agentImage: 'untagged' }, 'atoll.agentImage'],
  [{ clusters: { versions: { min: 1.3 } } }, 'in quotes'],
  [{ registration: { hubUrl: 'portal:7007' } }, 'atoll.registration.hubUrl'],
  [{ registration: { hubUrl: 'http://portal.example.com' } }, 'would travel in clear'],
  [{ mesh: { brokerUrl: 'global:6443' } }, 'atoll.mesh.brokerUrl'],
  [{ encryptionKeys: ['short'] }, 'openssl rand'],
  [{ access: { admins: ['admin'] } }, 'must be a full reference'],
])('the hub does not start with %j', async (atoll, message) => {
  const broken = new TestHub({ database: sqliteIn(`${platform.lab.dir}/broken`), atoll });
  await expect(broken.start()).rejects.toThrow(message);
});

test('a flood of wrong join commands is turned away', async () => {
  const url = `${hub.url}/api/atoll/v1alpha1/join/${'0'.repeat(64)}/atoll-connector.tgz`;
  const statuses = [];
  for (let n = 0; n < 1201 && statuses.at(-1) !== 429; n++)
    statuses.push((await fetch(url)).status);
  expect([statuses[599], statuses.at(-1)]).toEqual([410, 429]);
});

test('history past its retention goes, and the rest stays', async () => {
  decisions.clear();
  await hub.as('admin').applyAll([project('aged')]);
  await hub.as('admin').applyAll([project('aged', { description: 'Changed' })]);
  await hub.stop();
  const database = new DatabaseSync(join(platform.lab.dir, 'database/atoll.sqlite'));
  database.exec("update history set time = '2020-01-01T00:00:00.000Z' where verb = 'create'");
  database.close();
  await expect(hub.restart({ history: { retention: '1d' } })).rejects.toThrow('at least 7 days');
  await hub.restart({ history: { retention: '30d' } });
  await expect
    .poll(() => hub.as('admin').history(projectKind, { name: 'aged' }))
    .toMatchObject([{ verb: 'update' }]);
});

test('one catalog entity stands for one project', async () => {
  const apply = (name, entityRef?) => hub.as('admin').applyAll([project(name, { entityRef })]);
  await expect(apply('till', 'system:default/shop')).rejects.toThrow(/stands for .*shop/);
  await apply('till', 'system:default/retail');
  await apply('till', 'system:default/retail');
  await expect(apply('kiosk', 'system:default/retail')).rejects.toThrow(/stands for .*till/);
  await expect(apply('retail')).rejects.toThrow(/stands for .*till/);
  // Its own name is free while it stands on another entity.
  await apply('kiosk', 'system:default/till');
  await expect(apply('till')).rejects.toThrow(/stands for .*kiosk/);
});
