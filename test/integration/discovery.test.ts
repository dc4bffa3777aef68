import { brokerTypes, GrantSpec } from '@atoll/broker';
import { builtinTypes, KubeClient, Manifest, multiClusterTypes } from '@atoll/kube';
import { beforeAll, expect, it } from 'vitest';
import { Discovery } from '../../packages/agent/src/discovery/Discovery';
import { leaveClusterSet } from '../../packages/agent/src/discovery/leaveClusterSet';
import { MemberContext } from '../../packages/agent/src/runtime/Agent';
import { log } from '../../packages/agent/src/runtime/log';
import { LabCluster, waitFor } from '../lab';
import { openApiOnlyLab } from './openApiOnlyLab';
import { clientOf, installChart, TestBroker } from './mesh/TestBroker';

const COREFILE = '.:53 {\n    kubernetes cluster.local\n}\n';
const COREDNS = { namespace: 'kube-system', name: 'coredns' };
const namespace = 'shop';
const ports = [{ name: 'http', protocol: 'TCP' as const, port: 80, targetPort: 8080 }];

type Member = Awaited<ReturnType<typeof startMember>>;
let broker: TestBroker;
let east: Member;
let west: Member;

/** The agent runs in this process, with only the rights that the charts give it. */
async function startMember(cluster: LabCluster) {
  const admin = new KubeClient(cluster.connection);
  await installChart(cluster, 'atoll-mesh', 'atoll-mesh');
  await admin.create({ ...builtinTypes.namespace, metadata: { name: namespace } });
  await admin.create({
    ...builtinTypes.configMap,
    metadata: COREDNS,
    data: { Corefile: COREFILE },
  });
  const context: MemberContext = {
    cluster: cluster.name,
    namespace: 'atoll-mesh',
    local: await clientOf(cluster, 'atoll-mesh', 'atoll-discovery'),
    broker: {
      namespace: broker.namespace,
      client: await broker.join(cluster.name, cluster.podCidr),
    },
    log: log.child({}, { level: 'silent' }),
  };
  return { cluster, admin, context, agent: new Discovery(context) };
}

beforeAll(async () => {
  const { lab, discard } = await openApiOnlyLab();
  const clusters = await Promise.all([
    lab.addCluster({ name: 'east', podCidr: '10.1.0.0/16' }),
    lab.addCluster({ name: 'west', podCidr: '10.2.0.0/16' }),
  ]);
  broker = await TestBroker.install(clusters[1]);
  [east, west] = await Promise.all([startMember(clusters[0]), startMember(clusters[1])]);
  await waitFor('the agents', () => !east.agent.problem() && !west.agent.problem());
  return async () => {
    await Promise.all([east.agent.stop(), west.agent.stop()]);
    await discard();
  };
});

const named = (name: string) => ({ namespace, name });
const write = (object: Manifest) => west.admin.apply(object, 'test');
const exportOf = (name: string) => ({ ...multiClusterTypes.serviceExport, metadata: named(name) });
const importOf = (name: string) => east.admin.get(multiClusterTypes.serviceImport, named(name));
const corefile = async () =>
  (await east.admin.get(builtinTypes.configMap, COREDNS))?.data?.Corefile;
const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

const setEndpoints = (name: string, ...addresses: string[]) =>
  write({
    ...builtinTypes.endpointSlice,
    metadata: { ...named(name), labels: { 'kubernetes.io/service-name': name } },
    addressType: 'IPv4',
    ports: [{ name: 'http', port: 8080 }],
    endpoints: addresses.map(address => ({ addresses: [address] })),
  });

async function offer(name: string, spec: object = {}) {
  await write({ ...builtinTypes.service, metadata: named(name), spec: { ports, ...spec } });
  await setEndpoints(name, '10.2.0.5');
  await write(exportOf(name));
}

function grant(service: string, rest: Partial<GrantSpec> = {}) {
  const sources = [{ cluster: 'west', ports, selector: {} }];
  return broker.write(brokerTypes.grant, service, { namespace, service, sources, ...rest });
}

async function offerAndImport(name: string, spec?: object) {
  await offer(name, spec);
  await grant(name);
  return waitFor(`the import of ${name}`, () => importOf(name));
}

async function reasons(name: string) {
  const live = await west.admin.get(multiClusterTypes.serviceExport, named(name));
  return Object.fromEntries((live?.status?.conditions ?? []).map(each => [each.type, each.reason]));
}

async function madeFor(name: string) {
  const selection = { namespace, labelSelector: `multicluster.kubernetes.io/service-name=${name}` };
  return {
    services: (await east.admin.list(builtinTypes.service, selection)).items,
    slices: (await east.admin.list(builtinTypes.endpointSlice, selection)).items,
  };
}

async function expectGone(name: string) {
  await eventually(() => madeFor(name)).toEqual({ services: [], slices: [] });
  await eventually(() => importOf(name)).toBeUndefined();
}

it('publishes and imports a service only while a grant covers it', async () => {
  await offer('api');
  await eventually(() => reasons('api')).toMatchObject({ Valid: 'Valid', Ready: 'NotGranted' });
  expect(await broker.names(brokerTypes.service)).toEqual([]);
  expect(await broker.names(brokerTypes.endpoints)).toEqual([]);

  const granted = await grant('api');
  await eventually(() => reasons('api')).toMatchObject({ Ready: 'Exported' });
  await eventually(() => importOf('api')).toHaveProperty('status.clusters', [{ cluster: 'west' }]);
  const [service] = (await madeFor('api')).services;
  expect((await importOf('api'))?.spec?.ips).toEqual([service?.spec?.clusterIP]);

  await setEndpoints('api', '10.2.0.6', '10.1.0.6');
  await eventually(async () => (await madeFor('api')).slices).toMatchObject([
    {
      metadata: { labels: { 'kubernetes.io/service-name': service?.metadata.name } },
      ports: [{ name: 'http', port: 8080 }],
      endpoints: [{ addresses: ['10.2.0.6'] }],
    },
  ]);

  await broker.admin.delete(granted);
  await expectGone('api');
  await eventually(() => broker.names(brokerTypes.service)).toEqual([]);
  await eventually(() => broker.names(brokerTypes.endpoints)).toEqual([]);
});

it('ends an export when its grant expires', async () => {
  await offerAndImport('brief');
  await grant('brief', { expiresAt: new Date(Date.now() + 1_500).toISOString() });
  await expectGone('brief');
  await eventually(() => reasons('brief')).toMatchObject({ Ready: 'NotGranted' });
});

it('imports a headless service with a 63-character name, and gives it no IP', async () => {
  const name = 'h'.repeat(63);
  const { spec } = await offerAndImport(name, { clusterIP: 'None' });
  expect(spec).toMatchObject({ type: 'Headless', ips: [] });
  expect(await madeFor(name)).toMatchObject({ services: [], slices: [{ addressType: 'IPv4' }] });
});

it('recovers when a deleted Service comes back', async () => {
  await offerAndImport('back');
  await west.admin.delete({ ...builtinTypes.service, metadata: named('back') });
  await eventually(() => reasons('back')).toMatchObject({ Valid: 'NoService' });
  await expectGone('back');
  await offer('back');
  await eventually(() => importOf('back')).toBeDefined();
});

it('catches up on a deletion after a restart, and rewrites nothing else', async () => {
  await Promise.all([offerAndImport('kept'), offerAndImport('dropped')]);
  const before = await madeFor('kept');
  await Promise.all([east.agent.stop(), west.agent.stop()]);
  await west.admin.delete(exportOf('dropped'));

  west.agent = new Discovery(west.context);
  await eventually(() => broker.names(brokerTypes.service)).not.toContain('west.dropped.shop');
  east.agent = new Discovery(east.context);
  await expectGone('dropped');
  expect(await madeFor('kept')).toEqual(before);
});

it('wires the Corefile again after someone resets it', async () => {
  const live = { ...builtinTypes.configMap, metadata: COREDNS };
  const dns = { namespace: 'atoll-mesh', name: 'atoll-dns' };
  const address = (await east.admin.get(builtinTypes.service, dns))?.spec?.clusterIP;
  await east.admin.mergePatch(live, { data: { Corefile: COREFILE } });
  await eventually(corefile).toContain(`forward . ${address}\n`);
});

it('removes nothing when it starts with the broker away', async () => {
  await offerAndImport('steady');
  const before = await madeFor('steady');
  await east.agent.stop();
  await west.cluster.stopApi();
  east.agent = new Discovery(east.context);
  await waitFor('the outage to show', () => east.agent.problem()?.includes('Cannot reach'));
  await west.cluster.startApi();
  await waitFor('the agent to recover', () => !east.agent.problem());
  expect(await madeFor('steady')).toEqual(before);
});

it('takes its imports and its Corefile entry out on leaving', async () => {
  await offerAndImport('last');
  await east.agent.stop();
  const local = await clientOf(east.cluster, 'atoll-mesh', 'atoll-leave');
  await leaveClusterSet({ ...east.context, local });
  await expectGone('last');
  expect(await corefile()).toBe(COREFILE);
});

it('leaves alone a Multi-Cluster Services CRD that the chart did not make', async () => {
  const crd = ['crd', 'serviceexports.multicluster.x-k8s.io'];
  const theirs = '[{"op":"add","path":"/spec/versions/0/additionalPrinterColumns","value":[]}]';
  await east.cluster.kubectl(['annotate', ...crd, 'meta.helm.sh/release-name-']);
  await east.cluster.kubectl(['patch', ...crd, '--type=json', `--patch=${theirs}`]);
  const read = () => east.cluster.kubectl(['get', ...crd, '--output=jsonpath={.spec}']);
  const before = await read();
  await installChart(east.cluster, 'atoll-mesh', 'atoll-mesh');
  expect(await read()).toBe(before);
});
