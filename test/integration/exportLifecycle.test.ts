import {
  exportRequestKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const lab = spec =>
  clusterSet('lab', { clusters: ['east', 'west'], approvers: ['user:default/security'], ...spec });
const request = (name, spec) =>
  exportRequest('shop', name, { namespace: 'web', clusters: ['west'], ...spec });
const inSeconds = seconds => new Date(Date.now() + seconds * 1000).toISOString();
let platform, hub, admin, owner;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west']);
  ({ hub } = platform);
  [admin, owner] = ['admin', 'owner'].map(user => hub.as(user));
  const west = [{ name: 'west' }];
  await admin.applyAll([
    project('shop', { clusters: west }),
    namespace('shop', 'web', west),
    lab(),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  await waitFor(
    'the charts',
    async () =>
      (await admin.list(extensionInstallKind)).filter(each => each.status.release).length === 3,
  );
  for (const name of ['api', 'git']) await applyOnWest(webServer('web', name, 'hi'));
});
afterAll(() => platform?.close());

const applyOnWest = (input, user) =>
  platform.lab.cluster('west').kubectl(['apply', '-f-'], { input, user });
const phaseOf = name => () =>
  admin.get(exportRequestKind, { name, project: 'shop' }).then(
    ({ status }) => status.phase,
    () => 'Missing',
  );
const grants = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-natoll-broker-lab'))?.items ?? [];
const told = (to, title) =>
  expect
    .poll(() => hub.notifications)
    .toContainEqual(expect.objectContaining({ to: [to], title: expect.stringContaining(title) }));
const onEast = () => platform.read('east', 'namespace', 'web');

test("someone else's namespace on a consumer is a refusal", async () => {
  await platform.lab.cluster('east').kubectl(['create', 'namespace', 'web']);
  await expect(owner.applyAll([request('api')])).rejects.toThrow(
    'the namespace "web" on east is not project "shop"',
  );
  await platform.lab.cluster('east').kubectl(['delete', 'namespace', 'web']);
});

test("the set's approvers are told, and decide with a comment", async () => {
  await owner.applyAll([request('api')]);
  await told('user:default/security', 'web/api awaits your approval');
  await expect(hub.atollctl('approve api -p shop')).rejects.toThrow(
    'Only user:default/security may decide',
  );
  await hub.atollctl('reject api -p shop --comment Why?', '', 'security');
  await told('group:default/team-shop', 'web/api was rejected');
  expect(
    (await platform.readiness(exportRequestKind, { name: 'api', project: 'shop' })).message,
  ).toContain('Why?');
  expect([await grants(), await onEast()]).toEqual([[], undefined]);
  expect(await hub.atollctl('approve api -p shop', '', 'security')).toMatch(
    /80\/TCP.*not the packets.*approved/s,
  );
});

test('a consumer that lacks the namespace gets one that allows no pods and no people', async () => {
  await expect
    .poll(() => platform.read('east', 'resourcequota', 'atoll', '-nweb'))
    .toMatchObject({ spec: { hard: { pods: '0' } } });
  expect(await platform.read('east', 'rolebindings', '-nweb')).toBeUndefined();
});

test('a revocation with notice warns the owners, and then withdraws everything', async () => {
  await hub.atollctl(`revoke api -p shop --at ${inSeconds(600)}`, '', 'security');
  await told('group:default/team-shop', 'web/api ends at');
  const name = { name: 'api', project: 'shop' };
  // A time so near may have passed on arrival, and is then refused.
  await waitFor('a shorter notice', () =>
    hub.as('security').act(exportRequestKind, name, 'revoke', { at: inSeconds(2) }),
  );
  await expect.poll(phaseOf('api')).toBe('Expired');
  await expect.poll(grants).toEqual([]);
  await expect.poll(() => platform.read('west', 'serviceexport', 'api', '-nweb')).toBeUndefined();
  await expect.poll(onEast).toBeUndefined();
  await told('group:default/team-shop', 'web/api has ended');
});

test('a later expiry needs a new approval, and its owners are warned ahead', async () => {
  const expiresAt = inSeconds(3600);
  await owner.applyAll([request('api', { expiresAt, consumers: ['west'] })]);
  await expect.poll(phaseOf('api')).toBe('Pending');
  await hub.atollctl('approve api -p shop', '', 'security');
  await told('group:default/team-shop', `ends at ${expiresAt}`);
  await owner.applyAll([request('api', { consumers: ['west'] })]);
  await expect.poll(phaseOf('api')).toBe('Pending');
  await expect.poll(grants).toMatchObject([{ spec: { expiresAt } }]);
  expect(await hub.atollctl('get exportrequest api -p shop -o json')).toContain(
    `"grantEndsAt": "${expiresAt}"`,
  );
  expect(await hub.atollctl('describe exportrequest api -p shop')).toContain(
    `holds until ${expiresAt}`,
  );
  await hub.atollctl('delete exportrequest api -p shop --wait', '', 'owner');
});

test('a ServiceExport from git is a draft until it is submitted, and stays as git has it', async () => {
  const metadata = { namespace: 'web', name: 'git' };
  const serviceExport = JSON.stringify({
    apiVersion: 'multicluster.x-k8s.io/v1alpha1',
    kind: 'ServiceExport',
    metadata,
  });
  await waitFor('the role', () => applyOnWest(serviceExport, 'developer'));
  await expect.poll(phaseOf('git')).toBe('Draft');
  await told('group:default/team-shop', 'web/git needs a request');
  await platform.lab.cluster('west').kubectl(['delete', 'serviceexport', 'git', '-nweb']);
  await expect.poll(phaseOf('git')).toBe('Missing');

  await applyOnWest(serviceExport, 'developer');
  await expect.poll(phaseOf('git')).toBe('Draft');
  const before = await platform.read('west', 'serviceexport', 'git', '-nweb');
  await expect(hub.atollctl('submit git -p shop --reason Needed', '', 'developer')).rejects.toThrow(
    'Only admins',
  );
  await hub.atollctl('submit git -p shop --reason Needed --consumers west', '', 'owner');
  await expect.poll(phaseOf('git')).toBe('Pending');
  await hub.atollctl('approve git -p shop', '', 'security');
  await expect.poll(grants).toHaveLength(1);
  await hub.atollctl('revoke git -p shop', '', 'owner');
  await expect.poll(grants).toEqual([]);
  expect(await platform.read('west', 'serviceexport', 'git', '-nweb')).toEqual(before);
});

test('in an open set a request just works', async () => {
  await admin.applyAll([lab({ exports: 'open' })], { confirm: 'lab' });
  await owner.applyAll([request('api')]);
  await expect.poll(() => platform.read('west', 'serviceexport', 'api', '-nweb')).toBeDefined();
  await expect.poll(onEast).toBeDefined();
});
