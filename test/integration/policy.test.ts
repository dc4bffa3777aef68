import { projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import { namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const POLICY = {
  podSecurity: 'restricted',
  containerDefaults: { requests: { cpu: 0.25 }, limits: { memory: '1Gi' } },
  maxNamespaces: '3',
  labels: { 'example.com/division': 'retail' },
  networkIsolation: true,
};
const shop = (policy = POLICY) =>
  project('shop', {
    policy,
    clusters: [{ name: 'east', quota: { pods: 10 }, namespaceDefault: { pods: 1 } }],
  });
const imported = (name, spec, quota) =>
  namespace('shop', name, [{ name: 'east', import: true, quota }], spec);
const legacy = { name: 'legacy', project: 'shop' };
let platform, admin, owner;

beforeAll(async () => {
  platform = await openPlatform(['east'], {
    atoll: { governance: { requireProjectPrefix: true } },
  });
  [admin, owner] = ['admin', 'owner'].map(user => platform.hub.as(user));
  await admin.applyAll([shop()]);
  for (const line of [
    'create namespace legacy',
    'create namespace bank',
    'create namespace monitoring',
    'create serviceaccount runner -nlegacy',
    'create configmap note -nlegacy',
    ...['a', 'b'].map(
      pod =>
        `run ${pod} -nlegacy --image=none --privileged --overrides={"spec":{"serviceAccountName":"runner"}}`,
    ),
  ]) {
    await kubectl(line);
  }
});
afterAll(() => platform?.close());

const kubectl = line => platform.lab.cluster('east').kubectl(line.split(' '));
const candidatesOf = async user =>
  (await user.view(projectKind, { name: 'shop' }, 'candidates')).items.map(each => each.name);

test("a project's policy reaches its namespaces", async () => {
  await owner.applyAll([
    namespace('shop', 'shop-web', undefined, { labels: { 'cost-centre': 4711 } }),
  ]);
  await untilReady(owner, projectNamespaceKind, { name: 'shop-web', project: 'shop' });
  expect((await platform.read('east', 'namespace', 'shop-web')).metadata.labels).toMatchObject({
    'cost-centre': '4711',
    'example.com/division': 'retail',
    'pod-security.kubernetes.io/enforce': 'restricted',
  });
  expect((await platform.read('east', 'limitrange', 'atoll', '-nshop-web')).spec.limits).toEqual([
    {
      type: 'Container',
      default: { memory: '1Gi' },
      defaultRequest: { cpu: '250m', memory: '128Mi' },
    },
  ]);
  const { spec } = await platform.read('east', 'networkpolicy', 'atoll-isolation', '-nshop-web');
  expect(
    spec.ingress[0].from.map(peer => Object.values(peer.namespaceSelector.matchLabels)),
  ).toEqual([['shop'], ['ingress-nginx'], ['monitoring']]);

  await admin.applyAll([shop({ ...POLICY, networkIsolation: false })]);
  await expect
    .poll(() => platform.read('east', 'networkpolicy', 'atoll-isolation', '-nshop-web'))
    .toBeUndefined();
});

test.each([
  [
    namespace('shop', 'shop-a', undefined, { labels: { 'atoll.dev/project': 'bank' } }),
    'is reserved',
  ],
  [
    namespace('shop', 'shop-a', undefined, {
      labels: { 'pod-security.kubernetes.io/enforce': 'privileged' },
    }),
    'is reserved',
  ],
  [
    namespace('shop', 'shop-a', undefined, { labels: { 'example.com/division': 'other' } }),
    "by the project's policy",
  ],
  [namespace('shop', 'shopping'), 'begin with "shop-"'],
  [namespace('shop', 'shop-a', undefined, { mode: 'observe' }), 'observe mode'],
  [
    namespace('shop', 'shop-a', [{ name: 'east', quota: { pods: 10 } }]),
    "asked for 10 pods on east, but only 9 of the project's 10",
  ],
  [imported('kube-system'), 'reserved for the system'],
  [imported('monitoring'), 'reserved for the system'],
  [imported('missing'), 'no namespace "missing" to import'],
  [shop({ maxNamespaces: 0 }), 'has 1 already'],
  [shop({ containerDefaults: { requests: { cpu: 2 }, limits: { cpu: 1 } } }), 'above its limit'],
  [project('shop', { clusters: [{ name: 'east', quota: { pods: 0 } }] }), 'has no pods on east'],
])('it is refused with its cause (%#)', async (document, cause) => {
  await expect(admin.applyAll([document])).rejects.toThrow(cause);
});

test("a project's admins may import only what is offered to them", async () => {
  expect([await candidatesOf(admin), await candidatesOf(owner)]).toEqual([['bank', 'legacy'], []]);
  await expect(owner.applyAll([imported('legacy')])).rejects.toThrow(
    'is not offered to project "shop"',
  );
  await kubectl('annotate namespace legacy atoll.dev/importable-by=shop');
  expect(await platform.hub.atollctl('candidates -p shop', '', 'owner')).toMatch(
    /CLUSTERS\nlegacy +east$/,
  );
});

test('a preview, and then observe mode, report what would break and change nothing', async () => {
  const quota = { 'count/configmaps': 1, 'count/deployments.apps': 0, 'requests.storage': '1Gi' };
  const findings = [
    expect.stringContaining('2 pods, over the quota of 1'),
    expect.stringContaining('2 count/configmaps'),
    expect.stringContaining('get the requests cpu 250m, memory 128Mi, and the limits memory 1Gi'),
    expect.anything(),
    expect.stringMatching(/Pod Security: a \(and 1 other pod\): privileged/),
  ];
  const before = await kubectl('get namespace legacy -ojson');
  const [{ warnings }] = await owner.applyAll([imported('legacy', {}, quota)], { dryRun: true });
  expect(warnings).toEqual(findings);

  await owner.applyAll([imported('legacy', { mode: 'observe' }, quota)]);
  expect((await untilReady(owner, projectNamespaceKind, legacy)).status.clusters).toMatchObject([
    { findings },
  ]);
  expect(await kubectl('get namespace legacy -ojson')).toBe(before);
  expect(await kubectl('get resourcequotas,rolebindings -nlegacy -oname')).toBe('');
});

test('enforcing takes it over, the status shows its use, and a release gives it back', async () => {
  await owner.applyAll([imported('legacy', {}, { pods: 3 })]);
  await expect
    .poll(async () => (await owner.get(projectKind, { name: 'shop' })).status.clusters)
    .toEqual([
      {
        name: 'east',
        budget: { pods: '10' },
        allocated: { pods: '4' },
        used: { pods: '2' },
        left: { pods: '6' },
      },
    ]);
  await admin.applyAll([imported('bank')]);
  await expect(owner.applyAll([namespace('shop', 'shop-fourth')])).rejects.toThrow(
    'may have 3 namespaces',
  );

  await platform.hub.atollctl(
    'delete projectnamespace legacy -p shop --release --wait',
    '',
    'owner',
  );
  expect(await kubectl('get pods,resourcequotas,rolebindings -nlegacy -oname')).toBe(
    'pod/a\npod/b',
  );
  await expect
    .poll(() =>
      platform.lab
        .cluster('east')
        .kubectl(['get', 'secrets', '-nlegacy'], { user: 'owner' })
        .catch(error => error.stderr),
    )
    .toContain('Forbidden');
  expect(await candidatesOf(owner)).toEqual(['legacy']);
});
