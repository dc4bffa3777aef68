import {
  accessRequestKind,
  exportGrantKind,
  exportRequestKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, callPartOf, callReportName, serviceKey, toRecord } from '@atoll/broker';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { untilReady, webServer } from '../lab';
import { accessRequest, clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const BOTH = [{ name: 'east' }, { name: 'west' }];
const api = { name: 'api', project: 'shop' };
const access = { name: 'orders', project: 'billing' };
const exporting = spec =>
  exportRequest('shop', 'api', {
    namespace: 'web',
    clusters: ['west'],
    consumers: ['east'],
    ...spec,
  });
const asking = spec =>
  accessRequest('billing', 'orders', { service: 'api.web', clusters: ['east'], ...spec });
const set = spec =>
  clusterSet('lab', { clusters: ['east', 'west'], network: 'exports-only', ...spec });
const billing = project('billing', { owner: 'user:default/biller', members: [], clusters: BOTH });
let platform, admin, owner, biller;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west']);
  [admin, owner, biller] = ['admin', 'owner', 'biller'].map(user => platform.hub.as(user));
  await admin.applyAll([
    project('shop', { clusters: BOTH, policy: { networkIsolation: true } }),
    billing,
    namespace('shop', 'web', BOTH),
    namespace('billing', 'invoices'),
    set({ network: 'flat' }),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  await platform.lab
    .cluster('west')
    .kubectl(['apply', '-f-'], { input: webServer('web', 'api', 'hi') });
});
afterAll(() => platform?.close());

const records = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-natoll-broker-lab'))?.items.map(
    each => each.spec,
  ) ?? [];
/** What the broker lets billing do. */
const granted = async () =>
  (await records()).filter(each => each.only?.accessRequest).map(each => each.only.consumers);
const decide = async (client, verb, body, [kind, name] = [accessRequestKind, access]) =>
  client.act(kind, name, verb, {
    generation: (await admin.get(kind, name)).metadata.generation,
    ...body,
  });
const decideExport = (client, verb) => decide(client, verb, {}, [exportRequestKind, api]);
const phase = async () => (await biller.get(accessRequestKind, access)).status.phase;
const told = title =>
  platform.hub.notifications.filter(each => each.title.includes(title)).map(each => each.to);

test('a flat set refuses projects and access requests, with that cause', async () => {
  await expect(owner.applyAll([exporting({ projects: ['shop'] })])).rejects.toThrow(
    'spec.projects: cluster set "lab" is flat',
  );
  await expect(biller.applyAll([asking()])).rejects.toThrow('"lab" is flat');
  await admin.applyAll([set()]);
  await expect(owner.applyAll([exporting({ projects: ['shpo'] })])).rejects.toThrow(
    'Project "shpo" does not exist',
  );
  await expect(biller.applyAll([asking()])).rejects.toThrow('api.web is not exported');
});

test('a grant for some projects is one for nobody to an agent that does not know of them', async () => {
  await owner.applyAll([exporting()]);
  expect(await platform.hub.atollctl('approve api -p shop')).toMatch(/Admits +Every team/);
  await owner.applyAll([exporting({ projects: ['shop'] })]);
  await expect
    .poll(records)
    .toMatchObject([{ consumers: [], only: { projects: ['shop'], consumers: ['east'] } }]);
  await expect
    .poll(
      async () =>
        (await platform.read('east', 'configmap', 'atoll-projects', '-natoll-mesh'))?.data[
          'calls.json'
        ],
    )
    .toBe('[["invoices","billing"],["web","shop"]]');
});

test('admitting more needs an approval, and the set cannot be made to admit everyone', async () => {
  for (const projects of [['shop', 'billing'], undefined]) {
    await owner.applyAll([exporting({ projects })]);
    await expect
      .poll(async () => (await owner.get(exportRequestKind, api)).status.phase)
      .toBe('Pending');
    expect(await records()).toMatchObject([{ only: { projects: ['shop'] } }]);
    for (const change of [{ network: 'flat' }, { exports: 'open' }])
      await expect(admin.applyAll([set(change)], { confirm: 'lab' })).rejects.toThrow(
        'would let in every team',
      );
  }
  await owner.applyAll([exporting({ projects: ['shop'] })]);
});

test("the service's admins decide, and each side sees the request alone", async () => {
  await expect(owner.applyAll([asking()])).rejects.toThrow('Only admins of project "billing"');
  await biller.applyAll([asking({ service: 'API.web.svc.clusterset.local' })]);
  expect((await owner.list(accessRequestKind)).map(each => each.spec.service)).toEqual(['api.web']);
  expect(await platform.hub.as('stranger').list(accessRequestKind)).toEqual([]);
  await expect
    .poll(() => told('billing asks to call api.web'))
    .toEqual([['group:default/team-shop']]);
  await expect(decide(biller, 'approve')).rejects.toThrow('Nobody decides their own');
  await expect(decide(platform.hub.as('developer'), 'approve')).rejects.toThrow(
    'an admin of project "shop"',
  );
  await expect(owner.applyAll([asking({ clusters: ['west'] })])).rejects.toThrow('Only admins');
  expect(await granted()).toEqual([]);

  await decide(owner, 'reject', { comment: 'Use the queue' });
  await expect.poll(() => told('api.web was rejected')).toEqual([['user:default/biller']]);
  const line = 'approve accessrequest/orders -p billing --expires-at 2999-01-01T00:00:00Z';
  expect(await platform.hub.atollctl(line, undefined, 'owner')).toContain(
    'accessrequest/orders approved',
  );
  await expect.poll(granted).toEqual([['east']]);
  const [again] = await biller.applyAll([asking()]);
  expect(again).toMatchObject({
    outcome: 'unchanged',
    resource: { status: { phase: 'Approved', grantEndsAt: '2999-01-01T00:00:00Z' } },
  });
  for (const kind of [exportRequestKind, exportGrantKind])
    expect(await biller.list(kind)).toEqual([]);
  for (const kind of [projectKind, projectNamespaceKind])
    expect(JSON.stringify(await owner.list(kind))).not.toMatch(/billing|invoices/);
});

test('a grant that nobody has used for 30 days is pointed out', async () => {
  const service = { namespace: 'web', service: 'api' };
  const now = new Date();
  // This stands in for east's gateway.
  const report = toRecord(
    brokerTypes.calls,
    {
      namespace: 'atoll-broker-lab',
      name: callReportName('east', callPartOf(serviceKey(service))),
    },
    { cluster: 'east', since: now, calls: [{ ...service, project: 'billing', calledAt: now }] },
  );
  await platform.lab.cluster('global').kubectl(['apply', '-f-'], { input: JSON.stringify(report) });
  const describeAfter = days => {
    vi.useFakeTimers({ toFake: ['Date'], now: now.getTime() + days * 86_400_000 });
    return platform.hub.atollctl('describe access orders -p billing').finally(vi.useRealTimers);
  };
  expect(await describeAfter(29)).toMatch(/billing on east +\S+$/m);
  expect(await describeAfter(31)).toMatch(/billing on east +\S+ +unused for 30 days/);
});

test("a cluster outside the export needs the set's approvers too, and opens for that project alone", async () => {
  await biller.applyAll([asking({ clusters: ['east', 'west'] })]);
  await expect.poll(phase).toBe('Pending');
  await decide(admin, 'approve');
  await expect(decide(admin, 'approve')).rejects.toThrow('needs a second person');
  expect([await phase(), await granted()]).toEqual(['Pending', [['east']]]);
  await decide(owner, 'approve');
  await expect.poll(granted).toEqual([['east', 'west']]);
  expect((await records()).find(each => !each.only.accessRequest).only).toEqual({
    projects: ['shop'],
    consumers: ['east'],
  });

  // Inside the exporting cluster, a NetworkPolicy admits that project and no other.
  const peers = async () =>
    (await platform.read('west', 'networkpolicies', '-nweb')).items
      .filter(each => each.metadata.name.startsWith('atoll-export'))
      .flatMap(each => each.spec.ingress[0].from.flatMap(peer => peer.namespaceSelector ?? []));
  await expect.poll(peers).toEqual([{ matchLabels: { 'atoll.dev/project': 'billing' } }]);

  await biller.applyAll([asking()]);
  await expect.poll(granted).toEqual([['east']]);
  await biller.applyAll([asking({ clusters: ['east', 'west'] })]);
  await expect.poll(phase).toBe('Pending');
  await decide(owner, 'approve');
  await expect(decide(owner, 'reject')).rejects.toThrow('It is decided by a platform admin');
  await decide(admin, 'reject');
  expect([await phase(), await granted()]).toEqual(['Rejected', [['east']]]);
  await biller.applyAll([asking()]);
  await expect.poll(phase).toBe('Approved');
});

test('the hub names a member whose gateway is too old', async () => {
  const spec = { cluster: 'east', node: 'a', address: '192.0.2.1', port: 1 };
  const publish = more =>
    platform.lab.cluster('global').kubectl(['apply', '-f-'], {
      input: JSON.stringify(
        toRecord(
          brokerTypes.gateway,
          { namespace: 'atoll-broker-lab', name: 'east.a' },
          { ...spec, ...more },
        ),
      ),
    });
  const message = async () => (await platform.readiness(accessRequestKind, access)).message;
  await publish();
  await expect.poll(message).toContain('The agents on east are too old');
  await expect
    .poll(async () => (await platform.readiness(exportRequestKind, api)).reason)
    .toBe('AgentsTooOld');
  await publish({ knowsProjects: true });
  await expect.poll(message).not.toContain('too old');
});

test('access lasts only while the export does, and does not pass to a later one of the same name', async () => {
  await decideExport(owner, 'revoke');
  await expect.poll(records).toEqual([]);
  await decideExport(admin, 'approve');
  await expect.poll(granted).toEqual([['east']]);

  expect((await owner.delete(exportRequestKind, api)).dependents).toEqual([
    'Project "billing" loses its access',
  ]);
  await expect.poll(() => platform.exists(exportRequestKind, api)).toBe(false);
  await owner.applyAll([exporting({ projects: ['shop', 'billing'] })]);
  await decideExport(admin, 'approve');
  await expect.poll(phase).toBe('Pending');
  expect(await granted()).toEqual([]);
});

test('a revocation and an expiry end it, also while it is paused', async () => {
  await decide(owner, 'approve');
  await expect.poll(granted).toHaveLength(1);
  await expect(decide(biller, 'revoke')).rejects.toThrow('delete the request');
  await decide(owner, 'revoke');
  await expect.poll(granted).toEqual([]);
  expect(await phase()).toBe('Revoked');

  await decide(owner, 'approve');
  await expect.poll(granted).toHaveLength(1);
  const { metadata, spec } = await admin.get(accessRequestKind, access);
  const annotations = { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' };
  await admin.apply(accessRequestKind, { metadata: { ...metadata, annotations }, spec });
  await expect
    .poll(() => decide(owner, 'revoke', { at: new Date(Date.now() + 2000).toISOString() }))
    .toBeDefined();
  await expect.poll(granted).toEqual([]);
  await admin.apply(accessRequestKind, {
    metadata: access,
    spec: (await admin.get(accessRequestKind, access)).spec,
  });
  await expect.poll(phase).toBe('Expired');
});

test('a later project of the same name inherits nothing', async () => {
  await biller.applyAll([asking({ reason: 'Once more' })]);
  await decide(owner, 'approve');
  await expect.poll(granted).toHaveLength(1);
  await admin.delete(projectKind, { name: 'billing' }, { confirm: 'billing' });
  await expect.poll(() => platform.exists(projectKind, { name: 'billing' })).toBe(false);
  await admin.applyAll([billing]);
  await expect.poll(records).toMatchObject([{ only: { projects: ['shop'] } }]);
  await expect.poll(() => admin.list(accessRequestKind)).toEqual([]);
});
