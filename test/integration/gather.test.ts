import { once } from 'node:events';
import { mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { extensionInstallKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { ATOLLCTL, freePort, waitFor } from '../lab';
import { renderKubeconfig } from '../lab/clusters/renderKubeconfig';
import { filesWith, readArchive } from './gather/readArchive';
import { clusterSet } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const PLANTED = 'planted-password';
let platform, east, global, portal;

/** A node whose kubelet is gone, with a route agent that was last seen running. */
async function addDeadNode() {
  const create = object => east.kubectl(['create', '-f-'], { input: JSON.stringify(object) });
  await create({
    ...{ apiVersion: 'v1', kind: 'Node' },
    metadata: { name: 'dead', annotations: { 'k3s.io/node-env': PLANTED } },
    status: {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: await freePort() } },
      nodeInfo: { kernelVersion: '6.1.0' },
    },
  });
  const name = 'route-agent';
  const labels = { 'app.kubernetes.io/name': 'atoll-mesh', 'app.kubernetes.io/component': name };
  await create({
    ...{ apiVersion: 'v1', kind: 'Pod' },
    metadata: { namespace: 'atoll-mesh', name, labels },
    spec: {
      nodeName: 'dead',
      tolerations: [{ operator: 'Exists' }],
      containers: [{ name, image: 'agent:1', env: [{ name: 'PROXY', value: PLANTED }] }],
    },
  });
  const status = {
    containerStatuses: [{ name, state: { running: {} } }],
    message: `It was sent ${east.connection.token}`,
  };
  const patch = ['--subresource=status', '--type=merge', '-p', JSON.stringify({ status })];
  await east.kubectl(['patch', 'pod', name, '-natoll-mesh', ...patch]);
}

beforeAll(async () => {
  platform = await openPlatform(['global', 'east']);
  [global, east] = ['global', 'east'].map(name => platform.lab.cluster(name));
  portal = { ATOLL_URL: platform.hub.url, ATOLL_TOKEN: platform.hub.tokenOf('admin') };
  const admin = platform.hub.as('admin');
  await admin.applyAll([clusterSet('lab', { clusters: ['east'] })]);
  await waitFor(
    'the charts',
    async () =>
      (await admin.list(extensionInstallKind)).filter(each => each.status.release).length === 2,
  );
  await addDeadNode();
});
afterAll(() => platform?.close());

/** Runs in a new folder, with a kubeconfig for these clusters. */
async function start(clusters, env = {}, args = []) {
  const home = await mkdtemp(join(platform.lab.dir, 'home-'));
  const cwd = await mkdtemp(join(home, 'work-'));
  const KUBECONFIG = join(home, 'kubeconfig');
  if (clusters.length) await writeFile(KUBECONFIG, renderKubeconfig(clusters));
  const running = execa(process.execPath, [ATOLLCTL, 'gather', ...args], {
    ...{ cwd, reject: false },
    env: { ATOLL_URL: '', ATOLL_TOKEN: '', XDG_CONFIG_HOME: home, KUBECONFIG, ...env },
  });
  return { running, cwd };
}

async function gather(...args) {
  const { running, cwd } = await start(...args);
  const { exitCode, stderr, durationMs } = await running;
  const written = await readdir(cwd);
  const files = written.length ? await readArchive(join(cwd, written[0])) : undefined;
  return { exitCode, stderr, durationMs, written, files };
}

async function hangingPortal() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, env: { ...portal, ATOLL_URL: `http://127.0.0.1:${server.address().port}` } };
}

test('it gathers the hub, the broker and a member, and records a dead node', async () => {
  const { exitCode, stderr, written, files } = await gather([global, east], portal);
  expect(stderr).toMatch(
    /^(warning: east: dead: (network state|logs from its kubelet): .*refused\n?){2}$/,
  );
  expect(exitCode).toBe(0);
  expect(written).toEqual([expect.stringMatching(/^atoll-gather-\d{8}T\d{6}Z\.tar\.gz$/)]);
  expect(files['problems.txt'].trim()).toBe(stderr.replaceAll('warning: ', ''));

  const names = file => parse(files[file]).map(each => each.metadata.name);
  expect(names('hub/clusters.yaml').sort()).toEqual(['east', 'global']);
  expect(names('hub/installs.yaml').sort()).toEqual(['atoll-broker', 'atoll-mesh.east']);
  expect(names('broker/MeshMember.yaml')).toEqual(['east']);
  expect(names('members/east/daemonsets.yaml')).toContain('atoll-gateway');
  expect(files['members/east/kube-proxy.yaml']).toContain(`clusterCIDR: ${east.podCidr}`);
  expect(files['diagnosis.txt']).toMatch(/broker +passed/);
  expect(parse(files['versions.yaml']).members).toMatchObject([
    { cluster: 'east', kubernetes: 'v1.34.3', nodes: { dead: { kernelVersion: '6.1.0' } } },
  ]);

  const { data } = await platform.read('east', 'secret', 'atoll-broker', '-natoll-mesh');
  for (const secret of [PLANTED, atob(data.token), east.connection.token, portal.ATOLL_TOKEN])
    expect(filesWith(files, secret)).toEqual([]);
  expect(files['members/east/pods.yaml']).toContain('It was sent REDACTED');
});

test('an exported Service brings its slices, and no other does', async () => {
  const metadata = name => ({ name, labels: { 'kubernetes.io/service-name': name } });
  const slice = { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', addressType: 'IPv4' };
  const items = [
    {
      apiVersion: 'multicluster.x-k8s.io/v1alpha1',
      kind: 'ServiceExport',
      metadata: { name: 'a' },
    },
    ...['a', 'b'].map(name => ({ ...slice, metadata: metadata(name), endpoints: [] })),
  ];
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  await east.kubectl(['create', '-ndefault', '-f-'], { input });
  const { files } = await gather([east]);
  expect(parse(files['members/east/exported-slices.yaml'])).toMatchObject([
    { metadata: { name: 'a' } },
  ]);
  expect(files['problems.txt']).toContain('broker: no context that answers leads to it');
});

test('a portal that hangs delays it only briefly', async () => {
  const { env } = await hangingPortal();
  const { stderr, durationMs, files } = await gather([global, east], env);
  expect(stderr).toContain('warning: hub: no answer in 20 s');
  expect(files).toHaveProperty(['members/east/nodes.yaml']);
  // A request to the portal is otherwise given 90 s.
  expect(durationMs).toBeLessThan(85_000);
});

test('without a kubeconfig it gives what the hub knows, and says what is missing', async () => {
  const { stderr, files } = await gather([], portal);
  expect(stderr).toMatch(/kubeconfig: [^]*east: objects, logs and nodes: no context/);
  expect(parse(files['hub/clusterset.yaml']).spec.clusters).toEqual(['east']);
  expect(files['hub/diagnosis.txt']).toMatch(/broker +passed/);
});

test('with every member down and no portal, it still has the broker', async () => {
  const server = `https://127.0.0.1:${await freePort()}`;
  const { files } = await gather([
    global,
    { name: 'east', connection: { ...east.connection, server } },
  ]);
  expect(files['problems.txt']).toMatch(/context east: Cannot reach[^]*east: objects, logs/);
  expect(files['broker/MeshPolicy.yaml']).toContain('network: flat');
});

test('after --timeout it begins no node, and still writes the archive', async () => {
  const { files } = await gather([global, east], {}, ['--timeout', '0.001']);
  expect(files['problems.txt']).toBe('east: dead: not read, since --timeout had passed\n');
});

test.each([
  [['--output', 'nowhere/a.tar.gz'], 'Cannot write "nowhere/a.tar.gz": no such file or directory'],
  [['--context', 'eats'], 'There is no context "eats". The contexts are: east'],
  [['other'], 'No set "other" is in reach. Name one of these cluster sets: lab'],
])('%j fails, and leaves no file', async (args, message) => {
  expect(await gather([east], {}, args)).toMatchObject({
    exitCode: 1,
    stderr: `error: ${message}`,
    written: [],
  });
});

test('Ctrl-C leaves no file', async () => {
  const { server, env } = await hangingPortal();
  const asked = once(server, 'request');
  const { running, cwd } = await start([east], env);
  await asked;
  running.kill('SIGINT');
  expect((await running).signal).toBe('SIGINT');
  expect(await readdir(cwd)).toEqual([]);
});
