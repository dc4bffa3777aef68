import {
  clusterKind,
  exportRequestKind,
  extensionInstallKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { untilReady } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const MEMBERS = [
  { ref: 'user:default/developer', role: 'developer' },
  { ref: 'group:default/staff', role: 'viewer' },
  { ref: 'user:default/viewer', role: 'viewer' },
  { ref: 'serviceaccount:ci/deployer', role: 'developer' },
];
const shop = spec => project('shop', { members: MEMBERS, ...spec });
const web = { name: 'web', project: 'shop' };
const api = { name: 'api', project: 'shop' };
const USERS = ['admin', 'auditor', 'owner', 'developer', 'viewer', 'outsider', 'service'];
const READERS = USERS.slice(0, 5);
let platform, hub, admin;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east']);
  ({ hub } = platform);
  admin = hub.as('admin');
  await admin.applyAll([
    shop(),
    namespace('shop', 'web'),
    clusterSet('lab', { clusters: ['east'] }),
  ]);
  await hub
    .as('owner')
    .applyAll([exportRequest('shop', 'api', { namespace: 'web', clusters: ['east'] })]);
  await untilReady(admin, projectNamespaceKind, web);
});
afterAll(() => platform?.close());

const allowAll = createServiceFactory({
  service: coreServices.permissions,
  deps: {},
  factory: () => ({
    authorizeConditional: async requests => requests.map(() => ({ result: 'ALLOW' })),
  }),
});
const apply = document => client => client.applyAll([document], { dryRun: true });
const remove = (kind, name) => client => client.delete(kind, name, { dryRun: true });
/** The stale generation stops it after the role check. */
const decide = action => client => client.act(exportRequestKind, api, action, { generation: 99 });
const paused = {
  ...namespace('shop', 'web'),
  metadata: { ...web, annotations: { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' } },
};

describe.each([
  ['an allow-all policy', [allowAll]],
  ['permissions off', []],
])('with %s', (_, features) => {
  beforeAll(() => Object.assign(hub, { features }).restart());

  test.each([
    ['read the project', client => client.get(projectKind, { name: 'shop' }), READERS],
    ['read its cluster', client => client.get(clusterKind, { name: 'east' }), READERS],
    [
      'read another cluster',
      client => client.get(clusterKind, { name: 'global' }),
      ['admin', 'auditor'],
    ],
    ['read its history', client => client.history(projectNamespaceKind, web), READERS],
    ["read the hub's history", client => client.hubHistory(), ['admin', 'auditor']],
    [
      'learn that an install is missing',
      client => client.get(extensionInstallKind, { name: 'x' }),
      ['admin', 'auditor'],
    ],
    ['get a kubeconfig', client => client.view(projectNamespaceKind, web, 'kubeconfig'), READERS],
    [
      'list candidates',
      client => client.view(projectKind, { name: 'shop' }, 'candidates'),
      ['admin', 'owner'],
    ],
    ['make a project', apply(project('other')), ['admin']],
    [
      'change a budget',
      apply(shop({ clusters: [{ name: 'east', namespaceDefault: { pods: 1 } }] })),
      ['admin'],
    ],
    ['change the policy', apply(shop({ policy: { podSecurity: 'privileged' } })), ['admin']],
    ['change members', apply(shop({ members: [] })), ['admin', 'owner']],
    ['delete the project', remove(projectKind, { name: 'shop' }), ['admin']],
    ['make a namespace', apply(namespace('shop', 'new')), ['admin', 'owner']],
    ['pause one', apply(paused), ['admin']],
    ['delete one', remove(projectNamespaceKind, web), ['admin', 'owner']],
    [
      'request an export',
      apply(exportRequest('shop', 'db', { namespace: 'web', clusters: ['east'] })),
      ['admin', 'owner'],
    ],
    ['approve one', decide('approve'), ['admin']],
    ['reject one', decide('reject'), ['admin']],
    ['revoke one', decide('revoke'), ['admin', 'owner']],
    [
      'change a cluster set',
      apply(clusterSet('lab', { clusters: ['east'], description: 'Ours' })),
      ['admin'],
    ],
    ['remove a cluster', remove(clusterKind, { name: 'east' }), ['admin']],
  ])('who may %s', async (_name, action, expected) => {
    const allowed = [];
    for (const user of USERS) {
      const status = await action(hub.as(user)).then(
        () => 200,
        error => error.status,
      );
      expect([200, 403, 404, 409]).toContain(status);
      if (status !== 403) allowed.push(user);
    }
    expect(allowed).toEqual(expected);
  });

  test.each(['outsider', 'service'])('%s gets the directory and nothing else', async user => {
    const client = hub.as(user);
    for (const kind of await client.kinds()) expect(await client.list(kind)).toEqual([]);
    expect((await client.changes({ since: 0 })).items).toEqual([]);
    expect((await client.directory({ since: 0 })).items).toContainEqual({
      kind: 'Project',
      name: 'shop',
      facts: { owner: 'group:default/team-shop', clusters: ['east'] },
    });
  });
});

const subjectsOf = async role =>
  (await platform.read('east', 'rolebindings', '-nweb')).items
    .find(each => each.metadata.name.startsWith(`atoll:${role}:`))
    ?.subjects.map(({ kind, name }) => `${kind} ${name}`);

test('a service caller and a service account hold the role that they are given', async () => {
  const { ref } = await hub.as('service').me();
  await admin.applyAll([shop({ members: [...MEMBERS, { ref, role: 'admin' }] })]);
  await apply(namespace('shop', 'from-ci'))(hub.as('service'));
  await expect(apply(project('other'))(hub.as('service'))).rejects.toMatchObject({ status: 403 });
  const asDeployer = [
    'auth',
    'can-i',
    'create',
    'deployments',
    '-nweb',
    '--as=system:serviceaccount:ci:deployer',
  ];
  expect(await platform.lab.cluster('east').kubectl(asDeployer)).toBe('yes');
});

test('a nested group has its role, in the hub and on the cluster, also with the catalog down', async () => {
  const group = (name, spec) => ({ kind: 'Group', metadata: { name }, spec });
  expect((await hub.as('intern').me()).projects).toEqual([]);
  hub.entities = [
    group('staff', { children: ['juniors'] }),
    group('interns', { parent: 'Juniors', children: ['staff'] }),
  ];
  await expect.poll(() => subjectsOf('viewer')).toContain('Group group:default/interns');
  hub.entities = undefined;
  await hub.restart();
  expect((await hub.as('intern').me()).projects).toMatchObject([{ name: 'shop', role: 'viewer' }]);
});

test("a cluster's own names go into its bindings, and its sign-in into kubeconfigs", async () => {
  const signIn = {
    userName: '{name}@example.com',
    groupName: 'oidc:{name}',
    exec: { command: 'login', args: ['--user={name}'] },
  };
  await admin.apply(clusterKind, {
    metadata: { name: 'east' },
    spec: { role: 'third-party', signIn },
  });
  await expect
    .poll(() => subjectsOf('developer'))
    .toEqual(['User developer@example.com', 'ServiceAccount deployer']);
  await expect.poll(() => subjectsOf('admin')).toEqual(['Group oidc:team-shop']);

  const kubeconfig = parse(await hub.atollctl('kubeconfig web', '', 'developer'));
  expect(kubeconfig.contexts).toMatchObject([{ context: { cluster: 'east', namespace: 'web' } }]);
  expect(kubeconfig.users).toEqual([
    {
      name: 'east',
      user: {
        exec: { apiVersion: expect.any(String), command: 'login', args: ['--user=developer'] },
      },
    },
  ]);
  expect(Object.keys(kubeconfig.clusters[0].cluster)).toEqual([
    'server',
    'certificate-authority-data',
  ]);
});

test('changes and refusals reach the history and the auditor', async () => {
  const [{ warnings }] = await hub.as('owner').applyAll([
    shop({
      owner: 'group:default/misspelt',
      members: [{ ref: 'user:default/owner', role: 'admin' }],
    }),
  ]);
  expect(warnings).toEqual([expect.stringContaining('no group:default/misspelt')]);
  await expect(remove(projectKind, { name: 'shop' })(hub.as('owner'))).rejects.toMatchObject({
    status: 403,
  });

  const change = 'Changed owner from group:default/team-shop to group:default/misspelt';
  expect(
    (await hub.atollctl('history project shop', '', 'auditor')).split('\n').slice(1, 3),
  ).toEqual([
    expect.stringMatching(/owner +denied .*Only platform admins/),
    expect.stringContaining(change),
  ]);
  expect(await hub.atollctl('history project shop', '', 'owner')).not.toContain('denied');
  expect(hub.log).toContainEqual(
    expect.stringMatching(
      /resource-change.*"actor":"user:default\/owner".*"to":"group:default\/misspelt"/,
    ),
  );
  expect(hub.log).toContainEqual(expect.stringMatching(/access-denied.*user:default\/owner/));
});
