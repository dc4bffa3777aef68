import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import countBy from 'lodash/countBy.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createNamespace, exportService } from '../e2e/demo/exportService';
import { ROOT, TOOLBOX_IMAGE, untilReady, waitFor, webServer } from '../lab';
import { run } from '../lab/processes/run';
import { clusterAt } from './clusterAt';
import { PEERS_IMAGE, REGISTRY } from './images/buildEngineImages';
import { installKamaji } from './install/installEngines';
import { useLocalImages } from './install/useLocalImages';
import { example, openEngines } from './openEngines';

const LONG = { timeout: 420_000, interval: 1_000 };
const NAMES = ['depot-1', 'depot-2', 'depot-3'];
const PORT = 30443;
const PAGE = readFileSync(join(ROOT, 'docs/own-machines.md'), 'utf8');
let demo, depot, endWebhook;

beforeAll(async () => {
  demo = await openEngines(installKamaji);
  endWebhook = await useLocalImages(demo.global, demo.lab.hostAddress, join(demo.dir, 'webhook'));
  depot = clusterAt(join(demo.dir, 'depot.kubeconfig'));
});
afterAll(() => demo?.close().finally(endWebhook));

/** The page's shell block that holds `words`. */
const block = words => PAGE.match(/(?<=```sh\n)[^`]*/g).find(each => each.includes(words));
const asAdmin = (words, NODE = '') =>
  run(['sh', '-e'], {
    ...{ input: block(words), cwd: demo.dir },
    env: { NODE, KUBECONFIG: demo.lab.kubeconfigPath, HOME: demo.dir, no_proxy: '*' },
  });
const gateways = async () =>
  (await depot.list('nodes -latoll.dev/gateway=true')).map(each => each.metadata.name);
const statusOf = async () => (await demo.hub.get(clusterKind, { name: 'depot' })).status;

async function callExport() {
  const kubectl = (...args) => depot.kubectl(['-nweb', ...args]);
  const call = ['curl', '-sSm2', 'api.web.svc.clusterset.local'];
  const answer = await waitFor('an answer', () => kubectl('exec', 'deploy/client', '--', ...call), {
    timeoutMs: 180_000,
  });
  expect(answer).toBe('from east');
}

/** Connects to the API server again and again during `work`, and gives how each attempt ended. */
async function connectDuring(work) {
  const attempts = [];
  const timer = setInterval(() => {
    const socket = connect(PORT, demo.global.nodes[0].address);
    const outcome = once(socket, 'connect').then(
      () => 'connected',
      error => error.code,
    );
    attempts.push(outcome.finally(() => socket.destroy()));
  }, 50);
  await work().finally(() => clearInterval(timer));
  return Promise.all(attempts);
}

test('a hosted control plane runs, and waits for machines', async () => {
  const controlPlane = {
    ...{ replicas: 1, cgroupDriver: 'cgroupfs' },
    ...{ serviceType: 'NodePort', address: demo.global.nodes[0].address, port: PORT },
  };
  const spec = { provision: { controlPlane }, images: { registry: REGISTRY } };
  await demo.admin('apply -f-', example('hosted-cluster', spec));
  await expect.poll(() => demo.stepsOf('depot'), LONG).toMatch('Waiting for a node that is ready');
  await asAdmin('get secret');

  const second = { ...example('hosted-cluster', spec), metadata: { name: 'yard' } };
  await expect(demo.admin('apply -f-', second)).rejects.toThrow(`depot has ${PORT}`);
});

test('three machines join by the printed command, and the cluster joins its set', async () => {
  const command = await demo.admin('join-command depot');
  const [dns] = await waitFor('CoreDNS', async () => {
    const found = await depot.list('deployments -nkube-system -lk8s-app=kube-dns');
    return found.length && found;
  });
  for (const name of NAMES) {
    const host = await demo.hosts.start(name, 'v1.33.4');
    await host.tag({ name: PEERS_IMAGE, aliases: [dns.spec.template.spec.containers[0].image] });
    await host.sh(command);
  }
  await expect.poll(statusOf, LONG).toMatchObject({
    ...{ nodes: { ready: 3 }, dataplane: { cni: 'flannel' } },
    mesh: { connectedTo: ['east'] },
  });
  await untilReady(demo.hub, clusterSetKind, { name: 'lab' });
});

test('a pod there calls an export', async () => {
  await createNamespace(demo, 'shop', 'web', { clusters: [{ name: 'east' }, { name: 'depot' }] });
  const input = webServer('web', 'api', 'from east');
  await demo.lab.cluster('east').kubectl(['apply', '-f-'], { input });
  await exportService(demo, 'shop', { namespace: 'web', service: 'api', clusters: ['east'] });
  await depot.kubectl(['-nweb', 'create', 'deployment', 'client', `--image=${TOOLBOX_IMAGE}`]);
  await callExport();
});

test('the machine of the active gateway is removed, and another takes its place', async () => {
  const gone = (await statusOf()).mesh.activeGateway;
  await asAdmin('drain', gone);
  await demo.hosts.running.get(gone).sh(block('kubeadm reset'));
  await asAdmin('delete node', gone);
  await demo.hosts.destroy(gone);

  await expect.poll(gateways).toEqual(NAMES.filter(name => name !== gone));
  await callExport();
  await untilReady(demo.hub, clusterSetKind, { name: 'lab' });
});

test('the control plane is upgraded, also after a mistyped version, and refuses no connection', async () => {
  await demo.admin('upgrade depot v1.34.99');
  await expect
    .poll(() => demo.stepsOf('depot'), LONG)
    .toMatch(/Failed.*v1.34.99: ImagePullBackOff/);
  const pods = () =>
    clusterAt(demo.lab.kubeconfigPath).list('pods -natoll-hosted-depot --context=global');
  const outcomes = await connectDuring(async () => {
    await demo.admin('upgrade depot v1.34.3 --wait --timeout 420');
    await expect.poll(() => pods(), LONG).toHaveLength(1);
  });
  expect(countBy(outcomes)).toEqual({ connected: outcomes.length });
});

test('each machine is upgraded', async () => {
  for (const [name, host] of demo.hosts.running) {
    await asAdmin('drain', name);
    await host.install('v1.34.3');
    await host.sh(block('kubeadm upgrade node'));
    await asAdmin('uncordon', name);
  }
  await expect
    .poll(async () => (await depot.list('nodes')).map(each => each.status.nodeInfo.kubeletVersion))
    .toEqual(['v1.34.3', 'v1.34.3']);
  await expect.poll(statusOf).toMatchObject({ version: 'v1.34.3', nodes: { ready: 2 } });
  await callExport();
});

test('deleting it leaves no control plane', async () => {
  await demo.atollctl('owner', 'delete projectnamespace web -p shop --yes --wait'.split(' '));
  await demo.admin('delete cluster depot --yes --timeout 420');
  expect(await demo.global.kubectl(['get', 'tenantcontrolplanes', '-A', '-oname'])).toBe('');
  await expect
    .poll(() => demo.global.kubectl(['get', 'namespaces', '-oname']))
    .not.toContain('atoll-hosted-depot');
});
