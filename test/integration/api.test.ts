import {
  clusterKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { sqliteIn, TestHub } from './hub/TestHub';

const USERS = ['admin', 'auditor', 'owner', 'developer', 'outsider', 'service'];
const web = { name: 'web', project: 'shop' };
const denied = new Set();
let platform, hub;

beforeAll(async () => {
  const authorize = async requests =>
    requests.map(({ permission }) => ({ result: denied.has(permission.name) ? 'DENY' : 'ALLOW' }));
  const policy = createServiceFactory({
    service: coreServices.permissions,
    deps: {},
    factory: () => ({ authorize }),
  });
  platform = await openPlatform(['east'], { features: [policy] });
  ({ hub } = platform);
  await hub.as('admin').applyAll([project('shop'), namespace('shop', 'web')]);
});
afterAll(() => platform?.close());

describe('under a policy that allows everything', () => {
  const tryToApply = document => client => client.applyAll([document], { dryRun: true });
  const budget = { clusters: [{ name: 'east', namespaceDefault: { pods: 1 } }] };

  test.each([
    ['read the project', client => client.get(projectKind, { name: 'shop' }), 4],
    ['read its cluster', client => client.get(clusterKind, { name: 'east' }), 4],
    ['read history', client => client.history(projectNamespaceKind, web), 4],
  ])('members, admins and auditors may %s', async (_, action, count) => {
    expect(await whoMay(action)).toEqual(USERS.slice(0, count));
  });

  test.each([
    ['make a project', tryToApply(project('other')), ['admin']],
    ['change a budget', tryToApply(project('shop', budget)), ['admin']],
    ['change members', tryToApply(project('shop', { members: [] })), ['admin', 'owner']],
    ['make a namespace', tryToApply(namespace('shop', 'api')), ['admin', 'owner']],
    [
      'delete one',
      client => client.delete(projectNamespaceKind, web, { dryRun: true }),
      ['admin', 'owner'],
    ],
    [
      'delete the project',
      client => client.delete(projectKind, { name: 'shop' }, { dryRun: true }),
      ['admin'],
    ],
  ])('only some may %s', async (_, action, users) => {
    expect(await whoMay(action)).toEqual(users);
  });

  async function whoMay(action) {
    const allowed = [];
    for (const user of USERS) {
      await action(hub.as(user)).then(
        () => allowed.push(user),
        error => expect(error).toMatchObject({ status: 403 }),
      );
    }
    return allowed;
  }

  test('an outsider gets the directory and nothing else', async () => {
    const outsider = hub.as('outsider');
    expect(await outsider.list(projectNamespaceKind)).toEqual([]);
    expect((await outsider.changes({ since: 0 })).items).toEqual([]);
    expect((await outsider.directory({ since: 0 })).items).toContainEqual({
      kind: 'Project',
      name: 'shop',
      facts: { owner: 'group:default/team-shop', clusters: ['east'] },
    });
  });
});

test('a policy can take away what a role gives', async () => {
  denied.add('atoll.projectnamespace.create');
  await expect(hub.as('admin').applyAll([namespace('shop', 'api')])).rejects.toThrow(
    'denies atoll.projectnamespace.create',
  );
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
  [{ mesh: { brokerUrl: 'global:6443' } }, 'atoll.mesh.brokerUrl'],
  [{ encryptionKeys: ['short'] }, 'openssl rand'],
  [{ access: { admins: ['admin'] } }, 'must be a full reference'],
])('the hub does not start with %j', async (atoll, message) => {
  const broken = new TestHub({ database: sqliteIn(`${platform.lab.dir}/broken`), atoll });
  await expect(broken.start()).rejects.toThrow(message);
});
