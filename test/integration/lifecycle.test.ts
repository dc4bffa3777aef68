import { createHash, X509Certificate } from 'node:crypto';
import {
  clusterClassKind,
  clusterKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady } from '../lab';
import {
  extensionInstall,
  extensionRollout,
  namespace,
  project,
  workloadCluster,
} from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { serveCharts } from './hub/serveCharts';

const NORTH = { class: 'lab', version: 'v1.33.4' };
const HOSTED = { version: 'v1.33.4', controlPlane: { type: 'hosted' } };
let platform, admin, charts;

beforeAll(async () => {
  charts = await serveCharts(['1.0.0', '2.0.0']);
  const versions = [{ version: '1.0.0', kubernetes: '<1.34' }, { version: '2.0.0' }];
  const extensions = [{ name: 'probe', source: { folder: charts.folder }, versions }];
  platform = await openPlatform(['global'], {
    atoll: { extensions, clusters: { versions: { max: '1.35' } } },
  });
  admin = platform.hub.as('admin');
});
afterAll(() => Promise.all([platform?.close(), charts?.close()]));

const apply = (...args) => admin.applyAll([workloadCluster(...args)]);
const atollctl = line => platform.hub.atollctl(line);
const ready = name => untilReady(admin, clusterKind, { name });
const readiness = name => platform.readiness(clusterKind, { name });
const capiCluster = name => platform.read('global', 'clusters.cluster.x-k8s.io', name, '-ndefault');
const serverVersion = async name =>
  JSON.parse(await platform.lab.cluster(name).kubectl(['get', '--raw=/version'])).gitVersion;
const rollProbe = version =>
  admin.applyAll([
    extensionRollout('probe', {
      extension: 'probe',
      version,
      namespace: 'probe',
      values: { text: 'a' },
      selector: { matchLabels: { probe: 'yes' } },
    }),
  ]);

test('without the engines, the answer says what to install or enable', async () => {
  await expect(admin.list(clusterClassKind)).rejects.toThrow('Install Cluster API');
  await expect(apply('north', NORTH)).rejects.toThrow('clusterctl init');
  await expect(apply('tenant', HOSTED)).rejects.toThrow('preview, and off until');
  await platform.hub.restart({
    ...platform.hub.atoll,
    lifecycle: { hostedControlPlanes: { enabled: true } },
  });
  await expect(apply('tenant', HOSTED)).rejects.toThrow('Install Kamaji there');
});

test('classes are listed with their variables', async () => {
  await platform.lab.startEngines();
  expect((await admin.list(clusterClassKind)).map(each => each.spec)).toMatchObject([
    {
      infrastructure: 'ipi',
      versions: ['v1.33.4', 'v1.34.3'],
      variables: [{ name: 'kubeProxy', required: false }],
    },
    { infrastructure: 'upi', machinesVariable: 'machines' },
  ]);
});

test.each([
  ['north', { ...NORTH, class: 'cloud' }, 'has: lab, lab-machines'],
  ['north', { class: 'lab' }, 'version: is required'],
  ['north', { ...NORTH, version: 1.33 }, 'must be a whole version'],
  ['north', { ...NORTH, version: 'v1.32.0' }, 'offers v1.33.4, v1.34.3'],
  ['north', { ...NORTH, variables: { kubeProxy: 'ipvs' } }, 'kubeProxy: must be one of "iptables"'],
  ['north', { ...NORTH, variables: { region: 'a' } }, 'has no such variable'],
  [
    'north',
    { ...NORTH, workers: [{ name: 'a', replicas: 1, class: 'gpu' }] },
    'must be a worker class',
  ],
  ['north', { ...NORTH, class: 'lab-machines' }, 'machines that you have prepared'],
  [
    'north',
    { ...NORTH, class: 'lab-machines', variables: { machines: [{ name: 'a', ip: 'b' }] } },
    'machines.0: has no field "ip"',
  ],
  ['north', { ...NORTH, provider: 'mine' }, 'It has: cluster-api, kamaji'],
  ['1tenant', HOSTED, 'must start with a letter'],
  ['tenant', { ...HOSTED, workers: [] }, 'join-command'],
  [
    'tenant',
    { ...HOSTED, controlPlane: { type: 'hosted', dataStore: 'other' } },
    'It has: default',
  ],
  [
    'tenant',
    { ...HOSTED, controlPlane: { type: 'hosted', managementCluster: 'far' } },
    'does not exist',
  ],
])('%s with %j is refused before anything is made', async (name, provision, message) => {
  await expect(apply(name, provision)).rejects.toThrow(message);
  expect(await platform.exists(clusterKind, { name })).toBe(false);
  expect(await capiCluster(name)).toBeUndefined();
});

test('a cluster is made once across a restart, onboarded, and given its extensions', async () => {
  await rollProbe('1.0.0');
  const north = workloadCluster('north', NORTH);
  const controlPlane = {
    ...{ type: 'hosted', certSANs: ['api.example.com'], cgroupDriver: 'cgroupfs' },
    serviceAnnotations: { 'example.com/internal': 'true' },
  };
  const tenant = workloadCluster(
    'tenant',
    { ...HOSTED, controlPlane },
    { images: { registry: 'mirror.example.com' } },
  );
  await admin.applyAll([
    { ...north, metadata: { name: 'north', labels: { probe: 'yes' } } },
    tenant,
  ]);
  await expect.poll(() => capiCluster('north')).toBeDefined();
  const { uid } = (await capiCluster('north')).metadata;
  await platform.hub.restart();

  const made = await Promise.all([ready('north'), ready('tenant')]);
  expect(made[0].status).toMatchObject({
    version: 'v1.33.4',
    capabilities: expect.arrayContaining(['scale', 'upgrade']),
  });
  expect((await capiCluster('north')).metadata).toMatchObject({ uid, generation: 1 });
  expect(new Set(made.flatMap(each => Object.values(each.status.allocated).flat())).size).toBe(4);
  expect(await atollctl('get cluster north')).toMatch(/Run the control plane\s+Done/);
  await untilReady(admin, extensionInstallKind, { name: 'probe.north' });
  expect(JSON.stringify([made, platform.hub.log])).not.toContain(
    platform.lab.cluster('north').connection.token,
  );
});

test('an upgrade waits for its extensions, and for the one before it', async () => {
  await expect(atollctl('upgrade north v1.34.3')).rejects.toThrow(
    'would leave probe 1.0.0 (Kubernetes <1.34) unsupported',
  );
  await rollProbe('2.0.0');
  await expect
    .poll(
      async () =>
        (await admin.get(extensionInstallKind, { name: 'probe.north' })).status.pinnedVersion,
    )
    .toBe('2.0.0');

  await platform.lab.stopEngines();
  await atollctl('upgrade north 1.34.3');
  await expect.poll(() => readiness('north')).toMatchObject({ reason: 'Upgrading' });
  await platform.lab.cluster('north').stopApi();
  await expect
    .poll(() => readiness('north'))
    .toMatchObject({ reason: 'Upgrading', message: expect.stringContaining('does not answer') });
  await platform.lab.cluster('north').startApi();
  await expect(atollctl('upgrade north v1.33.4')).rejects.toThrow(
    'still being upgraded from v1.33.4 to v1.34.3',
  );
  await platform.hub.restart();
  await platform.lab.startEngines();
  await ready('north');
  expect(await serverVersion('north')).toBe('v1.34.3');
  await expect(atollctl('upgrade north v1.33.4')).rejects.toThrow('cannot be downgraded');
  await expect(apply('north', { class: 'lab-machines', version: 'v1.34.3' })).rejects.toThrow(
    'class: must be marked ipi',
  );
});

test("an engine's failure is a step in plain words, and the cluster stays in use", async () => {
  await atollctl('scale north 3 --control-plane');
  await expect
    .poll(() => readiness('north'))
    .toMatchObject({
      reason: 'ProviderFailed',
      message: expect.stringContaining('has one machine'),
    });
  await expect
    .poll(() => platform.hub.notifications.map(each => each.title))
    .toContain('A step of cluster north failed');
  await admin.applyAll([
    project('shop', { clusters: [{ name: 'north' }] }),
    namespace('shop', 'shop', [{ name: 'north' }]),
  ]);
  await untilReady(admin, projectNamespaceKind, { name: 'shop', project: 'shop' });
  await atollctl('scale north 1 --control-plane --wait');
  await atollctl('scale north 0 --pool spare --wait');
  expect((await capiCluster('north')).spec.topology.workers.machineDeployments).toMatchObject([
    { name: 'spare', class: 'default', replicas: 0 },
  ]);
});

test('a hosted control plane gets the registry, and is scaled and upgraded', async () => {
  const spec = async () =>
    (await platform.read('global', 'tenantcontrolplane', 'tenant', '-natoll-hosted-tenant')).spec;
  expect(await spec()).toMatchObject({
    controlPlane: {
      deployment: {
        registrySettings: { registry: 'mirror.example.com' },
        extraArgs: { apiServer: ['--shutdown-delay-duration=3s'] },
      },
      service: { additionalMetadata: { annotations: { 'example.com/internal': 'true' } } },
    },
    kubernetes: {
      admissionControllers: ['NodeRestriction'],
      kubelet: {
        configurationJSONPatches: [
          { path: '/crashLoopBackOff', value: {} },
          { path: '/imagePullCredentialsVerificationPolicy', value: '' },
          { path: '/failCgroupV1', value: false },
          { path: '/cgroupDriver', value: 'cgroupfs' },
        ],
      },
    },
    networkProfile: { certSANs: ['api.example.com'] },
    addons: {
      konnectivity: { agent: { image: 'mirror.example.com/kas-network-proxy/proxy-agent' } },
    },
  });
  await atollctl('scale tenant 3 --control-plane --wait');
  expect((await spec()).controlPlane.deployment.replicas).toBe(3);
  await expect(atollctl('upgrade tenant v1.35.0')).rejects.toThrow('must go to 1.34 first');
  await atollctl('upgrade tenant v1.34.3 --wait');
  expect(await serverVersion('tenant')).toBe('v1.34.3');
});

test('kubeadm reads the join command, and the control plane takes its token', async () => {
  await expect(atollctl('join-command north')).rejects.toThrow('has no hosted control plane');
  await expect(platform.hub.as('auditor').workerJoin('tenant')).rejects.toThrow(
    'Only platform admins',
  );
  const command = await atollctl('join-command tenant');
  await execa('sh', { input: command.replace('kubeadm join', 'kubeadm config validate') });

  const { apiServerEndpoint, token, caCertHashes } = JSON.parse(command.split('\n')[1]).discovery
    .bootstrapToken;
  const { ca } = platform.lab.cluster('tenant').connection;
  const key = new X509Certificate(ca).publicKey.export({ type: 'spki', format: 'der' });
  expect(caCertHashes).toEqual([`sha256:${createHash('sha256').update(key).digest('hex')}`]);
  const worker = new KubeClient({ server: `https://${apiServerEndpoint}`, ca, token });
  const review = () =>
    worker.request('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', { body: {} });
  await expect
    .poll(async () => (await review()).status.userInfo.groups)
    .toContain('system:bootstrappers:kubeadm:default-node-token');
  worker.close();
  expect(JSON.stringify([await admin.hubHistory(), platform.hub.log])).not.toContain(
    token.split('.')[1],
  );
});

test('deleting asks for the name, and is refused while a project has a namespace there', async () => {
  await expect(atollctl('delete cluster north --yes')).rejects.toThrow(
    'still in use: ProjectNamespace',
  );
  await expect(atollctl('delete cluster global --yes')).rejects.toThrow('is run from it');
  await atollctl('delete projectnamespace shop -p shop --yes --wait');
  await expect(atollctl('delete cluster north')).rejects.toThrow('with everything that runs on it');
  await admin.applyAll([
    extensionInstall('probe', {
      extension: 'probe',
      cluster: 'tenant',
      namespace: 'probe',
      values: { text: 'a' },
    }),
  ]);

  await Promise.all(['north', 'tenant'].map(name => atollctl(`delete cluster ${name} --yes`)));
  expect(await capiCluster('north')).toBeUndefined();
  expect(await platform.read('global', 'namespace', 'atoll-hosted-tenant')).toBeUndefined();
  expect(platform.lab.clusters.map(each => each.name)).toEqual(['global']);
  expect(await admin.list(extensionInstallKind)).toEqual([]);
});

test('a released cluster goes on running, and can be adopted again as it is', async () => {
  await apply('south', { ...NORTH, version: 'v1.34.3', variables: { kubeProxy: 'nftables' } });
  await ready('south');
  await atollctl('delete cluster south --release --yes');
  expect((await capiCluster('south')).spec.topology.variables).toEqual([
    { name: 'kubeProxy', value: 'nftables' },
  ]);
  expect(await serverVersion('south')).toBe('v1.34.3');
  await expect(apply('south', NORTH)).rejects.toThrow('has a cluster default/south already');
  const { spec } = await capiCluster('south');
  await atollctl('adopt south --wait');
  expect((await capiCluster('south')).spec).toEqual(spec);
});
