import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  clusterKind,
  clusterSetKind,
  readyCondition,
  waitUntilSettled,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { createNamespace, exportService } from '../e2e/demo/exportService';
import { workloadCluster } from '../integration/hub/documents';
import { untilReady, waitFor, webServer } from '../lab';
import { clusterAt } from './clusterAt';
import { installClusterApi } from './install/installEngines';
import { openEngines } from './openEngines';

const LONG = { timeout: 600_000, interval: 1_000 };
const API = 'api.web.svc.clusterset.local';
const WORKERS = { name: 'default', replicas: 2 };
let demo, north, management, client;

beforeAll(async () => {
  demo = await openEngines(installClusterApi);
  management = clusterAt(demo.global.kubeconfigPath);
  north = clusterAt(join(demo.dir, 'north.kubeconfig'));
});
afterEach(() => expect(demo.provider.failures).toEqual([]));
afterAll(() => demo?.close());

async function change(provision) {
  const { metadata, spec } = await demo.hub.get(clusterKind, { name: 'north' });
  const input = { metadata, spec: { ...spec, provision: { ...spec.provision, ...provision } } };
  return demo.hub.apply(clusterKind, input, { confirm: 'north' });
}

async function untilDone() {
  const cluster = await demo.hub.get(clusterKind, { name: 'north' });
  const settled = await waitUntilSettled(demo.hub, clusterKind, cluster, LONG.timeout);
  expect(readyCondition(settled)).toMatchObject({ status: 'True' });
}

const machines = async () => (await management.list('machines')).map(each => each.metadata.uid);
const budget = minAvailable =>
  north.kubectl(['-nweb', 'apply', '-f-'], {
    input: JSON.stringify({
      ...{ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'api' } },
      spec: { minAvailable, selector: { matchLabels: { app: 'api' } } },
    }),
  });

test('without a CNI, a new cluster is onboarded, and its machines say what they lack', async () => {
  const provision = { class: 'kubeadm', version: 'v1.33.4', workers: [WORKERS], clusterSet: 'lab' };
  await demo.admin('apply -f-', workloadCluster('north', provision));
  await expect
    .poll(() => demo.provider.failures[0] ?? demo.stepsOf('north'), LONG)
    .toMatch(
      /Machine north-.*cni plugin not initialized.*no CNI yet.*account","state":"Done"|Command failed/,
    );

  const [secret] = await management.list('secrets --field-selector=metadata.name=north-kubeconfig');
  await writeFile(join(demo.dir, 'north.kubeconfig'), atob(secret.data.value));
});

test("with flannel's chart from a rollout, it becomes ready and joins its set", async () => {
  const { metadata, spec } = await demo.hub.get(clusterKind, { name: 'north' });
  await demo.hub.apply(clusterKind, {
    metadata: { ...metadata, labels: { cni: 'flannel' } },
    spec,
  });
  await untilDone();
  await untilReady(demo.hub, clusterSetKind, { name: 'lab' });
  expect((await demo.hub.get(clusterKind, metadata)).status).toMatchObject({
    ...{ version: 'v1.33.4', nodes: { ready: 3 }, dataplane: { cni: 'flannel' } },
    mesh: { connectedTo: ['east'] },
  });
});

test('it refuses an even control plane, and warns of a failure domain that it lacks', async () => {
  await expect(demo.admin('scale north 2 --control-plane')).rejects.toThrow('must be odd');
  const { metadata, spec } = await demo.hub.get(clusterKind, { name: 'north' });
  const provision = { ...spec.provision, workers: [{ ...WORKERS, failureDomain: 'c' }] };
  const input = { metadata, spec: { ...spec, provision } };
  expect((await demo.hub.apply(clusterKind, input, { dryRun: true })).warnings).toContain(
    'The pool default asks for the failure domain c, and the cluster has a, b',
  );
});

test('it serves an export', async () => {
  await createNamespace(demo, 'shop', 'web', { clusters: [{ name: 'east' }, { name: 'north' }] });
  await north.kubectl(['apply', '-f-'], { input: webServer('web', 'api', 'from north') });
  // Like any server that loses no call, it goes on serving for a while after it is told to end.
  const spec = { replicas: 2, template: { spec: { terminationGracePeriodSeconds: 10 } } };
  await north.kubectl(['-nweb', 'patch', 'deployment/api', `-p${JSON.stringify({ spec })}`]);
  await north.kubectl(['-nweb', 'rollout', 'status', 'deployment/api']);
  await exportService(demo, 'shop', { namespace: 'web', service: 'api', clusters: ['north'] });
  client = await demo.shell('east', 'web');
  expect(await waitFor('an answer', () => client('curl', '-sSm2', API))).toBe('from north');
});

test('the dry run of an upgrade names a budget that allows no drain', async () => {
  await budget(2);
  await expect
    .poll(async () => (await north.list('pdb -nweb'))[0].status)
    .toMatchObject({ currentHealthy: 2, disruptionsAllowed: 0 });
  await expect(demo.admin('upgrade north v1.34.3')).rejects.toThrow(/web\/api/);
  await budget(1);
  await expect
    .poll(async () => (await north.list('pdb -nweb'))[0].status.disruptionsAllowed)
    .toBe(1);
});

test('its upgrade replaces every machine, while the export is called', async () => {
  const before = await machines();
  const calls = `until [ -f /tmp/stop ]; do curl -sfm5 -o /dev/null ${API} && echo ok $(date +%s.%N) || echo failed; sleep 0.2; done`;
  await client('sh', '-c', `(${calls}; echo end $(date +%s.%N)) > /tmp/calls 2>&1 &`);
  await demo.admin('upgrade north v1.34.3');
  await untilDone();
  await client('touch', '/tmp/stop');

  const nodes = await north.list('nodes');
  expect(nodes.map(each => each.status.nodeInfo.kubeletVersion)).toEqual(Array(3).fill('v1.34.3'));
  expect((await machines()).filter(each => before.includes(each))).toEqual([]);
  const lines = await waitFor('the last call', async () => {
    const text = await client('cat', '/tmp/calls');
    return text.includes('end') && text.split('\n');
  });
  const times = lines.flatMap(line => Number(line.split(' ')[1]) || []);
  const gap = Math.max(...times.slice(1).map((time, index) => time - times[index]));
  const failed = lines.length - times.length;
  console.log(`${failed} of ${lines.length - 1} calls failed. Longest gap: ${gap.toFixed(1)} s`);
  expect(failed).toBe(0);
  expect(await client('curl', '-sSm5', API)).toBe('from north');
});

test('a pool gets its bounds, labels, taint and failure domain, and goes again', async () => {
  const taint = { key: 'gpu', effect: 'NoSchedule' };
  const pool = { name: 'gpu', autoscale: { min: 1, max: 3 }, failureDomain: 'b' };
  await change({
    workers: [WORKERS, { ...pool, labels: { accelerator: 'gpu' }, taints: [taint] }],
  });
  await untilDone();
  await expect
    .poll(() => north.list('nodes -laccelerator=gpu'))
    .toMatchObject([{ spec: { taints: [taint] } }]);
  expect(await management.list('machines -lnode.cluster.x-k8s.io/atoll-pool=gpu')).toMatchObject([
    { spec: { failureDomain: 'b' } },
  ]);

  await change({ workers: [WORKERS] });
  await untilDone();
  await expect.poll(() => demo.hosts.running.size).toBe(3);
});

test('released and adopted, and then moved to a like class, it keeps its machines', async () => {
  const before = await machines();
  await demo.admin('delete cluster north --release --yes');
  await demo.admin('adopt north --wait');

  const [{ apiVersion, kind, spec }] = await management.list('clusterclasses');
  const input = JSON.stringify({ apiVersion, kind, metadata: { name: 'next' }, spec });
  await management.kubectl(['create', '-f-'], { input });
  await waitFor('the change of class', () => change({ class: 'next' }));
  await untilDone();
  expect(await management.list('clusters.cluster.x-k8s.io')).toMatchObject([
    { spec: { topology: { classRef: { name: 'next' } } } },
  ]);
  expect(await machines()).toEqual(before);
});

test('deleting it leaves no machine, object or Secret', async () => {
  await demo.admin('delete cluster north --yes --timeout 600');
  expect([...demo.hosts.running.keys(), ...demo.provider.balancers.keys()]).toEqual([]);
  const kinds = 'cluster-api,labclusters,labmachines,labmachinetemplates,secrets';
  await expect
    .poll(async () => (await management.list(kinds)).map(each => each.metadata.name))
    .toSatisfy(names => names.every(name => !name.startsWith('north')));
  const set = await untilReady(demo.hub, clusterSetKind, { name: 'lab' });
  expect(set.spec.clusters).toEqual(['east']);
});
