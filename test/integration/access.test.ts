import {
  clusterKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  memberRemovalKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import { mayReadSecrets, refuseWrites } from './hub/clusterRules';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { Workloads } from './mesh/Workloads';

const BOTH = [{ name: 'east' }, { name: 'west' }];
const FOR_EVER = { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' };
const web = { name: 'web', project: 'shop' };
const user = (name, role = 'developer') => ({ ref: `user:default/${name}`, role });
const shop = (members = [], spec = {}) => project('shop', { clusters: BOTH, members, ...spec });
const lab = spec => clusterSet('lab', { clusters: ['east', 'west'], ...spec });
let platform, hub, admin, owner;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west']);
  ({ hub } = platform);
  [admin, owner] = ['admin', 'owner'].map(name => hub.as(name));
  await admin.applyAll([shop(), namespace('shop', 'web', BOTH), lab()]);
  await untilReady(admin, projectNamespaceKind, web);
  await waitFor(
    'the charts',
    async () =>
      (await admin.list(extensionInstallKind)).filter(each => each.status.release).length === 3,
  );
});
afterAll(() => platform?.close());

const kubectl = (line, cluster = 'east', options) =>
  platform.lab.cluster(cluster).kubectl(line.split(' '), options);
const apply = (object, cluster = 'east') =>
  kubectl('apply -f-', cluster, { input: JSON.stringify(object) });
const readsSecrets =
  (name, cluster = 'east') =>
  () =>
    mayReadSecrets(platform.lab.cluster(cluster), `user:default/${name}`, 'web');
const webWith = (pods, annotations) => ({
  ...namespace('shop', 'web', [{ name: 'east', quota: { pods } }, { name: 'west' }]),
  metadata: { ...web, annotations },
});

describe("a member's access", () => {
  test('ends while the cluster refuses the quota, and nobody gets it before the quota is there', async () => {
    await admin.applyAll([shop([user('kim')])]);
    await expect.poll(readsSecrets('kim')).toBe(true);
    const allow = await refuseWrites(platform.lab.cluster('east'), 'resourcequotas');
    await admin.applyAll([webWith(3), shop([user('lee')])]);
    await expect.poll(readsSecrets('kim')).toBe(false);
    await expect.poll(readsSecrets('lee', 'west')).toBe(true);
    await expect
      .poll(() => platform.readiness(projectNamespaceKind, web))
      .toMatchObject({ message: expect.stringContaining('Not today') });
    expect(await readsSecrets('lee')()).toBe(false);

    // No member changes with this, and the owner's binding must follow all the same.
    const group = () =>
      mayReadSecrets(platform.lab.cluster('east'), 'anyone', 'web', 'group:default/team-shop');
    expect(await group()).toBe(true);
    const east = signIn =>
      admin.apply(clusterKind, {
        metadata: { name: 'east' },
        spec: { role: 'third-party', signIn },
      });
    await east({ groupName: 'oidc:{name}' });
    await expect.poll(group).toBe(false);
    await east();
    await allow();
    await expect.poll(readsSecrets('lee')).toBe(true);
  });

  test("ends in bindings that they made or paused, and a chart's own stay", async () => {
    await admin.applyAll([shop([user('kim', 'admin')])]);
    await expect.poll(readsSecrets('kim')).toBe(true);
    const asKim = '-nweb --as=user:default/kim';
    await kubectl(
      `create rolebinding mine --clusterrole=admin --user=user:default/kim --serviceaccount=web:robot ${asKim}`,
    );
    await kubectl(
      `annotate rolebinding atoll:admin:admin ${Object.entries(FOR_EVER)[0].join('=')} ${asKim}`,
    );
    await admin.applyAll([shop([user('kim', 'viewer')])]);
    await expect.poll(readsSecrets('kim')).toBe(false);
    expect((await platform.read('east', 'rolebinding', 'mine', '-nweb')).subjects).toMatchObject([
      { name: 'robot' },
    ]);
    await expect
      .poll(() => hub.atollctl('history project shop'))
      .toContain('Took User user:default/kim out of RoleBinding web/mine on east');
    await expect
      .poll(() => kubectl('auth can-i get pods -nweb --as=user:default/kim').catch(String))
      .toBe('yes');
    await kubectl('annotate rolebinding atoll:admin:admin -nweb atoll.dev/paused-until-');
  });

  test('ends while the namespace is paused in the hub', async () => {
    await admin.applyAll([shop([user('kim')])]);
    await expect.poll(readsSecrets('kim')).toBe(true);
    await admin.applyAll([webWith(3, FOR_EVER)]);
    await admin.applyAll([shop()]);
    await expect.poll(readsSecrets('kim')).toBe(false);
    await expect.poll(() => admin.list(memberRemovalKind)).toEqual([]);
    await admin.applyAll([webWith(3)]);
  });

  test('goes to a group as it was typed, or else as the catalog spells it', async () => {
    hub.entities = [{ kind: 'Group', metadata: { name: 'Night-Shift' }, spec: {} }];
    const signIn = { groupName: '{name}' };
    await admin.apply(clusterKind, {
      metadata: { name: 'west' },
      spec: { role: 'third-party', signIn },
    });
    const members = [
      'Group:default/Shop-Admins',
      'group:default/night-shift',
      'group:default/Interns',
    ].map(ref => ({ ref, role: 'viewer' }));
    await admin.applyAll([shop(members)]);
    const names = async cluster =>
      (await platform.read(cluster, 'rolebinding', 'atoll:viewer:view', '-nweb'))?.subjects.map(
        each => each.name,
      );
    await expect.poll(() => names('west')).toEqual(['Shop-Admins', 'Night-Shift', 'Interns']);
    await expect.poll(() => names('east')).toContain('group:default/shop-admins');
    expect((await hub.as('intern').me()).projects).toMatchObject([{ role: 'viewer' }]);
  });
});

describe('an approval', () => {
  const api = { name: 'api', project: 'shop' };
  const phase = async () => (await admin.get(exportRequestKind, api)).status.phase;
  const patch = change => kubectl(`patch service api -nweb -p${JSON.stringify(change)}`);

  test('covers exactly what was reviewed', async () => {
    for (const name of ['east', 'west'])
      await apply(JSON.parse(webServer('web', 'api', 'hi')), name);
    await owner.applyAll([
      exportRequest('shop', 'api', { namespace: 'web', clusters: ['east', 'west'] }),
    ]);
    await expect
      .poll(() => hub.atollctl('approve api -p shop --dry-run'))
      .toMatch(/east: 80\/TCP to 8080,.*west: 80\/TCP to 8080,.*generation 1/s);
    await patch({ spec: { ports: [{ name: 'debug', port: 9229 }] } });
    await expect(hub.atollctl('approve api -p shop --generation 1')).rejects.toThrow(
      'changed since you reviewed it',
    );
    await expect
      .poll(() => hub.atollctl('approve api -p shop --dry-run'))
      .toMatch(/9229.*generation 2/s);
    await expect(hub.atollctl('approve api -p shop --generation 1')).rejects.toThrow(
      'changed since you reviewed it',
    );
    expect(await admin.list(exportGrantKind)).toEqual([]);
  });

  test('lasts through blue-green releases', async () => {
    await patch({ spec: { selector: { 'rollouts-pod-template-hash': 'blue' } } });
    await hub.atollctl('approve api -p shop --generation 2');
    await patch({ spec: { selector: { 'rollouts-pod-template-hash': 'green', tier: 'front' } } });
    await expect
      .poll(async () => (await admin.get(exportRequestKind, api)).status.sources[0].selector)
      .toHaveProperty('tier');
    expect(await phase()).toBe('Approved');
  });

  test('is not asked for a Service that leads out of the pod ranges', async () => {
    const workloads = new Workloads(platform.lab.cluster('east'), 'web');
    onTestFinished(() => workloads.admin.close());
    const ask = () =>
      owner.applyAll([exportRequest('shop', 'db', { namespace: 'web', clusters: ['east'] })]);
    await workloads.serve('db');
    await workloads.setEndpoints('db', ['192.0.2.7']);
    await expect(ask()).rejects.toThrow('leads to 192.0.2.7, outside');
    await workloads.setEndpoints('db', [workloads.address(9)]);
    await ask();
    await workloads.setEndpoints('db', [workloads.address(9), '192.0.2.7']);
    await expect(hub.atollctl('approve db -p shop')).rejects.toThrow('leads to 192.0.2.7');
    await hub.atollctl('delete request db -p shop --wait');
  });

  test("of a platform namespace's export is asked for by platform admins, and the namespaces stay", async () => {
    await kubectl('create namespace monitoring');
    await apply(JSON.parse(webServer('monitoring', 'metrics', 'hi')));
    const request = exportRequest('shop', 'metrics', {
      namespace: 'monitoring',
      clusters: ['east'],
    });
    await expect(owner.applyAll([request])).rejects.toThrow('Only platform admins');
    await admin.applyAll([request]);
    await hub.atollctl('approve metrics -p shop', '', 'second-admin');
    const made = () =>
      Promise.all([
        platform.read('east', 'serviceexport', 'metrics', '-nmonitoring'),
        platform.read('west', 'namespace', 'monitoring'),
      ]);
    await expect.poll(made).toEqual([expect.anything(), expect.anything()]);
    expect(await hub.atollctl('delete project shop --dry-run')).toContain(
      'The export metrics.monitoring.svc.clusterset.local is withdrawn',
    );
    await hub.atollctl('delete request metrics -p shop --wait');
    expect(await made()).toMatchObject([undefined, { status: { phase: 'Active' } }]);
  });

  test('is revoked while a member claims to have seen the future, which holds only that member', async () => {
    await admin.applyAll([shop([user('kim')])]);
    await expect.poll(readsSecrets('kim')).toBe(true);
    const grants = () => kubectl('get exportgrants.atoll.dev -A -oname', 'global');
    expect(await grants()).toContain('shop.api');
    await hub.stop();
    const { annotations } = (
      await platform.read('east', 'serviceaccount', 'atoll-hub', '-natoll-system')
    ).metadata;
    const forged = annotations['atoll.dev/seen-revision'].replace(/\d+$/, '999999999');
    await platform.lab
      .cluster('east')
      .kubectl([
        'annotate',
        '--overwrite',
        'serviceaccount',
        'atoll-hub',
        '-natoll-system',
        `atoll.dev/seen-revision=${forged}`,
      ]);
    await hub.start();
    await expect
      .poll(() => admin.list(recoveryKind))
      .toMatchObject([{ spec: { clusters: [{ name: 'east' }] } }]);

    await owner.act(exportRequestKind, api, 'revoke');
    await admin.applyAll([shop([user('lee')])]);
    await expect.poll(grants).toBe('');
    await expect.poll(() => platform.read('east', 'serviceexport', 'api', '-nweb')).toBeUndefined();
    await expect.poll(readsSecrets('kim')).toBe(false);
    await expect.poll(readsSecrets('lee', 'west')).toBe(true);
    expect(await readsSecrets('lee')()).toBe(false);
    await hub.atollctl('resume');
    await expect.poll(readsSecrets('lee')).toBe(true);
  });

  test('that was revoked in an open set stays so when one of its clusters is removed', async () => {
    await admin.applyAll([lab({ exports: 'open' })], { confirm: 'lab' });
    await hub.atollctl('delete cluster west --yes');
    await expect
      .poll(() => admin.get(exportRequestKind, api))
      .toSatisfy(
        ({ metadata, spec, status }) =>
          spec.clusters.length === 1 && status.observedGeneration === metadata.generation,
      );
    expect(await phase()).toBe('Revoked');
  });
});

describe('a namespace', () => {
  const onEast = spec => project('shop', { members: [], ...spec });

  test('that is imported keeps its own defaults, and the dry run shows its limits', async () => {
    await kubectl('create namespace legacy');
    await kubectl('create quota theirs --hard=pods=4 -nlegacy');
    const limits = [{ type: 'Container', default: { memory: '2Gi' } }];
    await apply({
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { namespace: 'legacy', name: 'theirs' },
      spec: { limits },
    });
    const quota = { 'requests.cpu': '2', 'requests.memory': '8Gi' };
    const legacy = namespace('shop', 'legacy', [{ name: 'east', import: true, quota }]);
    const [{ warnings }] = await admin.applyAll([legacy]);
    expect(warnings).toEqual([
      'east: Its ResourceQuota theirs (pods 4) stays, and the lower limit counts',
      'east: Its LimitRange theirs stays, and goes on giving the defaults for memory',
      'east: New containers that state none get the requests cpu 100m',
    ]);
    await untilReady(admin, projectNamespaceKind, legacy.metadata);
    expect((await platform.read('east', 'limitrange', 'atoll', '-nlegacy')).spec.limits).toEqual([
      { type: 'Container', defaultRequest: { cpu: '100m' } },
    ]);
  });

  test('is not ready where nothing enforces its isolation', async () => {
    const annotations = { 'flannel.alpha.coreos.com/backend-type': 'vxlan' };
    await apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'a', annotations } });
    await admin.applyAll([onEast({ policy: { networkIsolation: true } })]);
    await expect
      .poll(() => platform.readiness(projectNamespaceKind, web))
      .toMatchObject({
        reason: 'NotIsolated',
        message: expect.stringContaining('east (flannel)'),
      });
    await kubectl('annotate node a atoll.dev/network-policies=true');
    await untilReady(admin, projectNamespaceKind, web);
  });

  test('says what its deletion waits for', async () => {
    const metadata = { namespace: 'legacy', name: 'stuck', finalizers: ['example.com/keep'] };
    await apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata });
    const legacy = { name: 'legacy', project: 'shop' };
    await admin.delete(projectNamespaceKind, legacy, { confirm: 'legacy' });
    await expect
      .poll(async () => (await platform.readiness(projectNamespaceKind, legacy)).message)
      .toContain('example.com/keep');
  });
});
