import {
  clusterKind,
  clusterSetKind,
  extensionInstallKind,
  formerClusterKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady, waitFor, webServer } from '../lab';
import { clusterSet, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const MEMBERS = ['east', 'west', 'edge'];
const clusters = MEMBERS.map(name => ({ name, quota: { pods: 5 } }));
let platform, admin;

beforeAll(async () => {
  platform = await openPlatform(['global', ...MEMBERS]);
  admin = platform.hub.as('admin');
  await admin.applyAll([
    project('shop', { clusters }),
    namespace('shop', 'web', clusters),
    clusterSet('lab', { clusters: ['east', 'west'] }),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
  const installed = async () =>
    (await admin.list(extensionInstallKind)).filter(each => each.status.release);
  await waitFor('the charts', async () => (await installed()).length === 3);
  for (const name of MEMBERS) {
    await platform.lab
      .cluster(name)
      .kubectl(['apply', '-f-'], { input: webServer('web', 'api', 'hi') });
  }
});
afterAll(() => platform?.close());

const atollctl = line => platform.hub.atollctl(line);
const namesOn = (cluster, line) =>
  platform.lab.cluster(cluster).kubectl(['get', '-oname', ...line.split(' ')]);
const contentsOf = cluster => namesOn(cluster, 'deployments,resourcequotas,rolebindings -nweb');

test('what depends on a cluster is shown first, and holds the global one in place', async () => {
  await expect(atollctl('delete cluster global --yes')).rejects.toThrow(
    'ClusterSet "lab" has its broker there',
  );
  const preview = await atollctl('delete cluster east --dry-run');
  for (const name of ['Project "shop"', 'ProjectNamespace "web"', 'ClusterSet "lab"'])
    expect(preview).toContain(name);
  await expect(atollctl('delete cluster east')).rejects.toThrow('Add --yes');
  await expect(admin.delete(clusterKind, { name: 'east' })).rejects.toThrow(
    'Confirm it with its name',
  );
  expect((await admin.get(projectKind, { name: 'shop' })).spec.clusters).toHaveLength(3);
});

test("a release takes Atoll's agents and account, and locks no team out", async () => {
  const before = await contentsOf('east');
  expect(await atollctl('delete cluster east --release --yes')).toMatch(/cluster\/east released$/);
  expect(await contentsOf('east')).toBe(before);
  expect((await platform.read('east', 'namespace', 'web')).metadata.labels).toHaveProperty([
    'pod-security.kubernetes.io/enforce',
  ]);
  await expect
    .poll(() => namesOn('east', 'clusterrolebindings,serviceaccounts,secrets,daemonsets -A'))
    .not.toMatch(/\/atoll-/);
  expect((await admin.get(clusterSetKind, { name: 'lab' })).spec.clusters).toEqual(['west']);
});

test('a plain removal takes quotas and bindings too, but no workload', async () => {
  await atollctl('delete cluster edge --yes');
  expect(await contentsOf('edge')).toBe('deployment.apps/api');
});

test('the removal of a cluster that is off ends, and lists what is left', async () => {
  await platform.lab.cluster('west').stopApi();
  const report = (await atollctl('delete cluster west --yes')).split('Left behind on west')[1];
  for (const left of [
    'Helm release atoll-mesh/atoll-mesh',
    'ResourceQuota web/atoll',
    'ClusterRoleBinding atoll-hub',
    'helm uninstall atoll-mesh --namespace atoll-mesh',
  ]) {
    expect(report).toContain(left);
  }
  expect(await admin.list(clusterKind)).toMatchObject([{ metadata: { name: 'global' } }]);
  await expect.poll(() => admin.list(projectNamespaceKind)).toEqual([]);
  await expect.poll(() => namesOn('global', 'secrets -natoll-broker-lab')).toBe('');
});

test("when it is back, Atoll ends its account and the teams' bindings there", async () => {
  const west = platform.lab.cluster('west');
  await expect.poll(() => atollctl('get formerclusters')).toMatch(/west.*AccountLeft/);
  await platform.hub.restart();
  await west.startApi();
  await expect.poll(() => admin.list(formerClusterKind)).toEqual([]);
  expect(await namesOn('west', 'clusterrolebindings')).not.toContain('atoll-hub');
  expect(await namesOn('west', 'rolebindings -nweb')).toBe('');
});

test('when it is imported and removed again, its old agents are still named', async () => {
  const { connection } = platform.lab.cluster('west');
  await waitFor(
    'its controllers, which issue tokens',
    () => admin.importCluster({ name: 'west', connection }),
    { timeoutMs: 150_000 },
  );
  expect(await atollctl('delete cluster west')).toContain('Helm release atoll-mesh/atoll-mesh');
});

test('a rebuilt cluster takes the place of the old one in one confirmed step', async () => {
  const [old, rebuilt] = ['edge', 'west'].map(name => platform.lab.cluster(name));
  const store = { name: 'store', project: 'shop' };
  await admin.importCluster({ name: 'main', connection: old.connection });
  await admin.applyAll([
    project('shop', { clusters: [{ name: 'main' }] }),
    namespace('shop', 'store', [{ name: 'main' }]),
  ]);
  await untilReady(admin, projectNamespaceKind, store);

  const line = `import main --kubeconfig ${rebuilt.kubeconfigPath}`;
  await expect(atollctl(line)).rejects.toThrow('add --replace');
  await expect(atollctl(`${line} --replace`)).rejects.toThrow('takes the place of main');
  await atollctl(`${line} --replace --yes`);
  await expect.poll(() => namesOn('west', 'rolebindings -nstore')).toContain('atoll:admin');
  await untilReady(admin, projectNamespaceKind, store);
  await expect
    .poll(() => namesOn('edge', 'clusterrolebindings,rolebindings -nstore'))
    .not.toContain('atoll');
  expect((await platform.read('edge', 'namespace', 'store')).status.phase).toBe('Active');
});
