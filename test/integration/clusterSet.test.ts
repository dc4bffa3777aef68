import {
  clusterKind,
  clusterSetKind,
  exportedServiceKind,
  exportRequestKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, toRecord } from '@atoll/broker';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { untilReady, waitFor } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { testJoining } from './mesh/testJoining';
import { TestMember } from './mesh/TestMember';
import { NOTHING, ONLY_THE_IP, PORTS } from './mesh/Workloads';

const BROKER = 'atoll-broker-lab';
const both = [{ name: 'east' }, { name: 'west' }];
const lab = clusters => clusterSet('lab', { clusters, cable: 'none' });
let platform, hub, admin, east, west;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west']);
  ({ hub } = platform);
  admin = hub.as('admin');
  for (const { name } of both) {
    const { metadata, spec } = await admin.get(clusterKind, { name });
    const network = { podCidrs: [platform.lab.cluster(name).podCidr] };
    await admin.apply(clusterKind, { metadata, spec: { ...spec, network } });
  }
  await admin.applyAll([
    project('shop', { clusters: both }),
    namespace('shop', 'web', both),
    lab(['east', 'west']),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  [east, west] = both.map(({ name }) => new TestMember(platform.lab.cluster(name), 'web'));
  await Promise.all(
    [east, west].map(async member => (await member.connect()).start().untilReady()),
  );
});
afterAll(() => Promise.all([east?.stop(), west?.stop()]).finally(() => platform?.close()));

async function exportFrom(members, name, spec) {
  const clusters = members.map(member => member.cluster.name);
  await hub
    .as('owner')
    .applyAll([exportRequest('shop', name, { namespace: 'web', clusters, ...spec })]);
  await waitFor('the approval', () => hub.atollctl(`approve ${name} -p shop`));
  await untilReady(admin, exportRequestKind, { name, project: 'shop' });
  await expect.poll(() => east.backends(name)).toHaveLength(members.length);
  await waitFor('the import', async () => (await east.importOf(name))?.status);
}
const serviceOf = name => admin.get(exportedServiceKind, { name: `${name}.web.lab` });
const clientWith = secret =>
  new KubeClient({ server: secret.server, ca: secret['ca.crt'], token: secret.token });
const statusOfList = client =>
  client.list(brokerTypes.member, { namespace: BROKER }).then(
    () => 200,
    error => error.code,
  );

test('two clusters exporting one name are one service, with endpoints, importers and conflicts', async () => {
  await east.serve('api', { sessionAffinity: 'ClientIP' });
  await west.serve('api');
  await exportFrom([east, west], 'api');
  await west.setEndpoints('api', [west.address(5), west.address(6)]);
  await expect
    .poll(async () => (await serviceOf('api')).status)
    .toMatchObject({
      dnsName: 'api.web.svc.clusterset.local',
      exporters: [
        { cluster: 'east', readyEndpoints: 1 },
        { cluster: 'west', readyEndpoints: 2 },
      ],
      importers: ['east', 'west'],
      conflicts: [
        { message: expect.stringMatching(/differs from .* in session affinity/) },
        { reason: 'SessionAffinityConfigConflict' },
      ],
    });
  expect(await admin.list(exportedServiceKind)).toHaveLength(1);
  for (const name of ['api.web', 'api.web.svc.clusterset.local'])
    expect(await platform.hub.atollctl(`get service ${name} -oname`)).toBe(
      'exportedservice/api.web.lab',
    );
});

test('a request names the clusters to prefer, and changing that needs no new approval', async () => {
  for (const member of [east, west]) await member.serve('tiers');
  await exportFrom([east, west], 'tiers');
  const name = { name: 'tiers', project: 'shop' };
  const prefer = async order => {
    const { spec } = await admin.get(exportRequestKind, name);
    await hub
      .as('owner')
      .apply(exportRequestKind, { metadata: name, spec: { ...spec, prefer: order } });
    await untilReady(admin, exportRequestKind, name);
  };
  await expect(prefer(['global'])).rejects.toThrow('global is not in spec.clusters');

  for (const [order, members] of [
    [['west'], [west]],
    [['east', 'west'], [east]],
    [undefined, [east, west]],
  ]) {
    await prefer(order);
    await expect
      .poll(() => east.backends('tiers'))
      .toEqual(members.map(each => each.address(5)).sort());
    await expect.poll(async () => (await serviceOf('tiers')).status.prefer).toEqual(order ?? []);
  }
  await hub.atollctl('delete exportrequest tiers -p shop --yes --wait');
});

test("a project's isolation admits the consumers of its export, to that export alone", async () => {
  await admin.applyAll([project('shop', { clusters: both, policy: { networkIsolation: true } })]);
  await west.serve('guarded', { selector: { app: 'guarded' } });
  await exportFrom([west], 'guarded', { consumers: ['east'] });
  const policies = async () =>
    (await platform.read('west', 'networkpolicies', '-nweb')).items
      .filter(each => each.metadata.name !== 'atoll-isolation')
      .map(each => each.spec);
  await expect.poll(policies).toEqual([
    {
      podSelector: { matchLabels: { app: 'guarded' } },
      policyTypes: ['Ingress'],
      ingress: [
        {
          from: [{ ipBlock: { cidr: east.cluster.podCidr } }],
          ports: [{ protocol: 'TCP', port: 8080 }],
        },
      ],
    },
  ]);
  await hub.atollctl('revoke guarded -p shop');
  await expect.poll(policies).toEqual([]);
  await expect.poll(() => admin.list(exportedServiceKind)).toHaveLength(1);
});

test("a rotation ends each member's old token, and its agent goes on without a restart", async () => {
  const old = await west.brokerSecret();
  await expect(hub.atollctl('rotate --set lab', '', 'owner')).rejects.toThrow('platform admins');
  await hub.atollctl('rotate --set lab');
  await expect.poll(() => statusOfList(clientWith(old))).toBe(401);
  await west.setEndpoints('api', [west.address(7)]);
  await expect.poll(() => east.backends('api')).toContain(west.address(7));

  const { token } = await west.brokerSecret();
  const values = await west.cluster.shell('helm get values atoll-mesh -natoll-mesh');
  const shown = [values, hub.log, await admin.get(clusterSetKind, { name: 'lab' })];
  expect(values).toContain('clusterName: west');
  expect(JSON.stringify(shown)).not.toContain(token);
});

test('a token that was issued for an earlier account of the same name is replaced', async () => {
  const global = platform.lab.cluster('global');
  const secrets = async () => (await platform.read('global', 'secrets', `-n${BROKER}`)).items;
  const old = await west.brokerSecret();
  const { name, uid } = (await secrets()).find(
    each => atob(each.data?.token ?? '') === old.token,
  ).metadata;
  // A controller manager that runs would delete it at the edit.
  await global.withoutControllers(async () => {
    const mark = 'kubernetes.io/service-account.uid=earlier';
    await global.kubectl(['annotate', '--overwrite', `-n${BROKER}`, 'secret', name, mark]);
    await expect
      .poll(async () => (await secrets()).map(each => each.metadata.uid))
      .not.toContain(uid);
  });
  await expect.poll(async () => (await west.brokerSecret()).token).not.toBe(old.token);
  expect(await statusOfList(clientWith(await west.brokerSecret()))).toBe(200);
  await west.setEndpoints('api', [west.address(8)]);
  await expect.poll(() => east.backends('api')).toContain(west.address(8));
  await west.setEndpoints('api', [west.address(7)]);
  await expect
    .poll(() => east.backends('api'))
    .toEqual(expect.not.arrayContaining([west.address(8)]));
});

describe('a member with its real token', () => {
  const record = (type, name, spec) => toRecord(type, { namespace: BROKER, name }, spec);
  const offer = (service, home = 'web') =>
    record(brokerTypes.service, `west.${service}.${home}`, {
      ...{ cluster: 'west', namespace: home, service, type: 'ClusterSetIP', ports: PORTS },
      exportedAt: '2026-01-01T00:00:00Z',
    });
  const endpoints = (name, addresses) =>
    record(brokerTypes.endpoints, name, {
      ...{ cluster: 'west', namespace: 'web', service: 'api' },
      ports: [{ name: 'http', protocol: 'TCP', port: 8080 }],
      endpoints: addresses.map(address => ({ address, ready: true })),
    });
  let rogue;

  beforeAll(async () => {
    rogue = clientWith(await west.brokerSecret());
  });

  test.each([
    [
      "change another's record",
      () => rogue.mergePatch(record(brokerTypes.service, 'east.api.web'), { spec: { ports: [] } }),
    ],
    ["delete another's record", () => rogue.delete(record(brokerTypes.service, 'east.api.web'))],
    ["write in another's name", () => rogue.create(endpoints('east.planted', []))],
    ['read a Secret', () => rogue.list(builtinTypes.secret, { namespace: BROKER })],
    [
      'grant itself an export',
      () =>
        rogue.create(
          record(brokerTypes.grant, 'west.own', { namespace: 'web', service: 'own', sources: [] }),
        ),
    ],
    [
      'open the set',
      () => rogue.mergePatch(record(brokerTypes.policy, 'policy'), { spec: { exports: 'open' } }),
    ],
    [
      "claim another's range",
      () =>
        rogue.mergePatch(record(brokerTypes.member, 'west'), {
          spec: { podCidrs: ['10.11.0.0/16'] },
        }),
    ],
    ['plant a service in a system namespace', () => rogue.create(offer('dns', 'kube-system'))],
    [
      'write outside the broker',
      () =>
        rogue.create({
          ...builtinTypes.configMap,
          metadata: { namespace: 'kube-system', name: 'planted' },
        }),
    ],
  ])('cannot %s', async (_what, attempt) => {
    await expect(attempt()).rejects.toMatchObject({ code: 403 });
  });

  test('convinces nobody of an ungranted service, or of an endpoint outside its ranges', async () => {
    const planted = [
      await rogue.create(offer('ungranted')),
      await rogue.create(endpoints('west.planted', [east.address(99), west.address(99)])),
    ];
    // The last record has arrived once its one honest address has.
    await expect.poll(() => east.backends('api')).toContain(west.address(99));
    await expect
      .poll(async () => (await serviceOf('api')).status.exporters)
      .toContainEqual({ cluster: 'west', readyEndpoints: 2 });
    expect(await east.backends('api')).not.toContain(east.address(99));
    expect(await east.madeFor('ungranted')).toEqual(NOTHING);
    expect(await admin.list(exportedServiceKind)).toHaveLength(1);
    for (const each of planted) await rogue.delete(each);
    await expect.poll(() => east.backends('api')).toHaveLength(2);
  });
});

test('a lost broker namespace is rebuilt, and no import is dropped on the way', async () => {
  const epoch = async () => (await admin.get(clusterSetKind, { name: 'lab' })).status.brokerEpoch;
  const [before, service, oldEpoch] = [
    await east.madeFor('api'),
    await serviceOf('api'),
    await epoch(),
  ];
  await platform.lab.cluster('global').kubectl(['delete', 'namespace', BROKER, '--wait=false']);
  await expect.poll(epoch, { timeout: 120_000 }).not.toBe(oldEpoch);
  await expect
    .poll(async () =>
      (await platform.read('global', 'memberreports', `-n${BROKER}`))?.items.map(
        each => each.spec.epoch,
      ),
    )
    .toEqual([await epoch(), await epoch()]);

  await west.serve('later');
  await exportFrom([west], 'later');
  expect(await east.madeFor('api')).toEqual(before);
  expect((await serviceOf('api')).metadata.uid).toBe(service.metadata.uid);
});

test('a ServiceExport that is deleted comes back, unless it was paused first', async () => {
  const kubectl = (...args) => west.cluster.kubectl([...args, '-nweb']);
  const live = () => platform.read('west', 'serviceexport', 'later', '-nweb');
  await kubectl('delete', 'serviceexport', 'later');
  await expect.poll(live).toBeDefined();

  await kubectl(
    'annotate',
    'serviceexport',
    'later',
    'atoll.dev/paused-until=2999-01-01T00:00:00Z',
  );
  await kubectl('delete', 'serviceexport', 'later');
  await expect.poll(() => east.madeFor('later')).toMatchObject(ONLY_THE_IP);
  const readiness = () => platform.readiness(exportRequestKind, { name: 'later', project: 'shop' });
  await expect.poll(readiness).toMatchObject({ reason: 'Paused' });

  await hub.restart();
  await west.serve('after-restart');
  await exportFrom([west], 'after-restart');
  expect([await live(), await readiness()]).toMatchObject([undefined, { reason: 'Paused' }]);
});

test('with the hub stopped, endpoints still travel and a grant expires', async () => {
  await west.serve('brief');
  await exportFrom([west], 'brief', { expiresAt: new Date(Date.now() + 20_000).toISOString() });
  await hub.stop();
  await west.setEndpoints('api', [west.address(8)]);
  await expect.poll(() => east.backends('api')).toContain(west.address(8));
  await expect.poll(() => east.madeFor('brief')).toEqual(NOTHING);
  await hub.start();
});

test('tokens that have grown old are replaced without anyone asking', async () => {
  const old = await west.brokerSecret();
  await hub.restart({ mesh: { tokenRotation: '10s' } });
  await expect.poll(() => statusOfList(clientWith(old))).toBe(401);
  await hub.restart({});
});

describe('joining with a cable', () => testJoining(() => platform));

test('a member that has left is refused, and its records and endpoints go', async () => {
  await expect.poll(async () => statusOfList(clientWith(await west.brokerSecret()))).toBe(200);
  const client = clientWith(await west.brokerSecret());
  await admin.applyAll([lab(['east'])], { confirm: 'lab' });
  await expect.poll(() => statusOfList(client)).toBeOneOf([401, 403]);
  await expect.poll(() => east.backends('api')).toEqual([east.address(5)]);
  await expect
    .poll(() => platform.lab.cluster('global').kubectl(['get', 'atoll', `-n${BROKER}`, '-oname']))
    .not.toContain('/west');
});
