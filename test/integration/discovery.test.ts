import { brokerTypes } from '@atoll/broker';
import { builtinTypes } from '@atoll/kube';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { leaveClusterSet } from '../../packages/agent/src/discovery/leaveClusterSet';
import { waitFor } from '../lab';
import { openMembers } from './mesh/openMembers';
import { clientOf, installChart } from './mesh/TestBroker';
import { NOTHING, ONLY_THE_IP, PORTS } from './mesh/Workloads';

const COREFILE = '.:53 {\n    kubernetes cluster.local\n}\n';
let broker, east, west, close;

beforeAll(async () => ({ broker, east, west, close } = await openMembers()));
afterAll(() => close?.());

function grant(service, { namespace = 'shop', from = ['west'], ...rest } = {}) {
  const sources = from.map(cluster => ({ cluster, ports: PORTS, selector: {} }));
  const spec = { namespace, service, sources, ...rest };
  return broker.write(brokerTypes.grant, `${service}.${namespace}`, spec);
}

async function offerAndImport(name, spec) {
  await west.offer(name, spec);
  await grant(name);
  await waitFor(`the import of ${name}`, async () => (await east.importOf(name))?.status);
  await expect.poll(() => east.backends(name)).toEqual(['10.2.0.5']);
  return east.madeFor(name);
}

const expectGone = name => expect.poll(() => east.madeFor(name)).toEqual(NOTHING);

it('publishes and imports a service only while a grant covers it', async () => {
  await west.offer('api');
  await expect
    .poll(() => west.reasons('api'))
    .toMatchObject({ Valid: 'Valid', Ready: 'NotGranted' });
  expect(await broker.names(brokerTypes.service)).toEqual([]);
  expect(await broker.names(brokerTypes.endpoints)).toEqual([]);

  const granted = await grant('api');
  await expect.poll(() => west.reasons('api')).toMatchObject({ Ready: 'Exported' });
  await expect
    .poll(() => east.importOf('api'))
    .toHaveProperty('status.clusters', [{ cluster: 'west' }]);
  const [service] = (await east.madeFor('api')).services;
  expect((await east.importOf('api')).spec.ips).toEqual([service.spec.clusterIP]);

  await west.setEndpoints('api', ['10.2.0.6', '10.1.0.6']);
  await expect
    .poll(async () => (await east.madeFor('api')).slices)
    .toMatchObject([
      {
        metadata: { labels: { 'kubernetes.io/service-name': service.metadata.name } },
        ports: [{ name: 'http', port: 8080 }],
        endpoints: [{ addresses: ['10.2.0.6'] }],
      },
    ]);

  await broker.admin.delete(granted);
  await expectGone('api');
  await expect.poll(() => broker.names(brokerTypes.service)).toEqual([]);
  await expect.poll(() => broker.names(brokerTypes.endpoints)).toEqual([]);
});

it('keeps the ClusterSet IP through a narrower selector, and through a lapse of the export', async () => {
  const sources = [{ cluster: 'west', ports: PORTS, selector: { app: 'stable' } }];
  const granted = await grant('stable', { sources });
  const ips = async () => (await east.importOf('stable'))?.spec.ips;
  await west.offer('stable', { selector: { app: 'stable', 'rollouts-pod-template-hash': 'a' } });
  const first = await waitFor('the import', ips);

  await west.serve('stable', { selector: { app: 'other' } });
  await expect.poll(ips).toBeUndefined();
  await east.stop();
  east.start();
  await west.serve('stable', { selector: { app: 'stable' } });
  await expect.poll(ips).toEqual(first);

  await broker.admin.delete(granted);
  await expectGone('stable');
  const again = await grant('stable', { sources });
  await expect.poll(ips).toEqual(first);
  await broker.admin.delete(again);
  await expectGone('stable');
});

it('tells kube-proxy of a pod that is ending and still answers', async () => {
  const granted = await grant('ending');
  await west.offer('ending');
  const imported = async () => (await east.madeFor('ending')).slices[0]?.endpoints[0].conditions;
  const slice = { ...builtinTypes.endpointSlice, metadata: west.named('ending') };
  for (const [serving, expected] of [
    [true, { ready: false, serving: true, terminating: true }],
    [false, { ready: false }],
  ]) {
    const conditions = { ready: false, serving, terminating: true };
    await west.admin.mergePatch(slice, {
      endpoints: [{ addresses: [west.address(5)], conditions }],
    });
    await expect.poll(imported).toEqual(expected);
  }
  await broker.admin.delete(granted);
  await expectGone('ending');
});

it('takes the import from a cluster that is no longer a consumer', async () => {
  await offerAndImport('narrow');
  await grant('narrow', { consumers: ['west'] });
  await expectGone('narrow');
  expect(await west.importOf('narrow')).toBeDefined();
});

it('ends an export when its grant expires', async () => {
  await offerAndImport('brief');
  await grant('brief', { expiresAt: new Date(Date.now() + 1_500).toISOString() });
  await expectGone('brief');
  await expect.poll(() => west.reasons('brief')).toMatchObject({ Ready: 'NotGranted' });
});

it('imports a headless service with a 63-character name, and gives it no IP', async () => {
  expect(await offerAndImport('h'.repeat(63), { clusterIP: 'None' })).toMatchObject({
    import: { spec: { type: 'Headless', ips: [] } },
    services: [],
  });
});

it('keeps c of a-b apart from b-c of a', async () => {
  const names = [
    ['a-b', 'c', '10.2.0.7'],
    ['a', 'b-c', '10.2.0.8'],
  ];
  for (const [namespace, name, address] of names) {
    for (const member of [east, west]) await member.in(namespace).createNamespace();
    await west.in(namespace).offer(name);
    await west.in(namespace).setEndpoints(name, [address]);
    await grant(name, { namespace });
  }
  for (const [namespace, name, address] of names) {
    await expect.poll(() => east.in(namespace).backends(name)).toEqual([address]);
  }
});

it('recovers when a deleted Service comes back', async () => {
  await offerAndImport('back');
  await west.admin.delete({ ...builtinTypes.service, metadata: west.named('back') });
  await expect.poll(() => west.reasons('back')).toMatchObject({ Valid: 'NoService' });
  await expect.poll(() => east.madeFor('back')).toMatchObject(ONLY_THE_IP);
  await west.serve('back');
  await expect.poll(() => east.backends('back')).toEqual(['10.2.0.5']);
});

it('prefers local endpoints when asked, and falls back when none is ready', async () => {
  await Promise.all([east.offer('near'), west.offer('near')]);
  await grant('near', { from: ['east', 'west'] });
  await expect.poll(() => east.backends('near')).toEqual(['10.1.0.5', '10.2.0.5']);

  await east.write(east.exportOf('near', { annotations: { 'atoll.dev/prefer-local': 'true' } }));
  await expect.poll(() => east.backends('near')).toEqual(['10.1.0.5']);
  await east.setEndpoints('near', ['10.1.0.5'], { ready: false });
  await expect.poll(() => east.backends('near')).toEqual(['10.2.0.5']);
});

it('sends calls to a standby only while the preferred cluster has no ready endpoint', async () => {
  const annotations = { 'atoll.dev/prefer-local': 'true' };
  await east.offer('ordered', {}, { annotations });
  await west.offer('ordered', {}, { annotations: { 'atoll.dev/prefer': 'west, nroth' } });
  await grant('ordered', { from: ['east', 'west'] });
  const inBoth = () => Promise.all([east, west].map(member => member.backends('ordered')));
  await expect.poll(inBoth).toEqual([['10.2.0.5'], ['10.2.0.5']]);
  await expect
    .poll(() => west.conditions('ordered').then(JSON.stringify))
    .toContain('names what is no member of the set: \\"nroth\\"');

  await west.setEndpoints('ordered', ['10.2.0.5'], { ready: false });
  await expect.poll(inBoth).toEqual([['10.1.0.5'], ['10.1.0.5']]);
  await west.setEndpoints('ordered', ['10.2.0.5']);
  await expect.poll(inBoth).toEqual([['10.2.0.5'], ['10.2.0.5']]);

  await east.write(east.exportOf('ordered', { annotations: { 'atoll.dev/prefer': 'east' } }));
  await expect.poll(() => west.reasons('ordered')).toMatchObject({ Conflict: 'PreferConflict' });
  await expect.poll(inBoth).toEqual([['10.1.0.5'], ['10.1.0.5']]);
});

it('catches up on changes made while it was down, and rewrites nothing else', async () => {
  const [before] = await Promise.all(
    ['kept', 'dropped', 'moved'].map(each => offerAndImport(each)),
  );
  await Promise.all([east.stop(), west.stop()]);
  await west.admin.delete(west.exportOf('dropped'));
  await west.setEndpoints('moved', ['10.2.0.9']);

  west.start();
  await expect.poll(() => broker.names(brokerTypes.service)).not.toContain('west.dropped.shop');
  east.start();
  await expect.poll(() => east.madeFor('dropped')).toMatchObject(ONLY_THE_IP);
  await expect.poll(() => east.backends('moved')).toEqual(['10.2.0.9']);
  expect(await east.madeFor('kept')).toEqual(before);
});

it('removes nothing when it starts with the broker away, except on an expiry', async () => {
  const before = await offerAndImport('steady');
  await offerAndImport('timed');
  const expiresAt = new Date(Date.now() + 8_000).toISOString();
  await grant('timed', { expiresAt });
  await expect
    .poll(async () => (await east.importOf('timed'))?.metadata.annotations)
    .toHaveProperty(['atoll.dev/expires-at'], expiresAt);
  await east.stop();
  await west.cluster.stopApi();
  east.start();
  await waitFor('the outage to show', () => east.agent.problem()?.includes('Cannot reach'));
  await expectGone('timed');
  await west.cluster.startApi();
  await Promise.all([east.untilReady(), west.untilReady()]);
  expect(await east.madeFor('steady')).toEqual(before);
});

describe("the cluster's DNS", () => {
  const configMap = (name, data) => ({
    ...builtinTypes.configMap,
    metadata: { namespace: 'kube-system', name },
    data,
  });
  const dataOf = async name =>
    (await east.admin.get(builtinTypes.configMap, configMap(name).metadata))?.data ?? {};
  const corefile = async () => (await dataOf('coredns')).Corefile;
  let address;

  beforeAll(async () => {
    const name = { namespace: 'atoll-mesh', name: 'atoll-dns' };
    address = (await east.admin.get(builtinTypes.service, name)).spec.clusterIP;
  });

  it('gets a stub domain for kube-dns, beside those that it has', async () => {
    await east.write(configMap('kube-dns', { stubDomains: '{"corp.test":["192.0.2.1"]}' }));
    await expect
      .poll(async () => JSON.parse((await dataOf('kube-dns')).stubDomains))
      .toEqual({ 'corp.test': ['192.0.2.1'], 'clusterset.local': [address] });
  });

  it('gets an entry in coredns-custom where the Corefile imports that', async () => {
    const Corefile = `${COREFILE}import /etc/coredns/custom/*.server\n`;
    await east.write(configMap('coredns', { Corefile }));
    await expect
      .poll(async () => (await dataOf('coredns-custom'))['atoll.server'])
      .toContain(address);
    expect(await corefile()).toBe(Corefile);
  });

  it('is left alone in manual mode, where the report says what to add', async () => {
    await east.stop();
    await east.write(configMap('coredns', { Corefile: COREFILE }));
    east.start({ wiring: 'manual', zoneResolves: async server => server === address });
    const name = { namespace: broker.namespace, name: 'east.discovery' };
    await expect
      .poll(async () => (await broker.admin.get(brokerTypes.report, name)).spec.dns)
      .toEqual({ wiring: 'manual', problem: expect.stringContaining(`forward . ${address}`) });
    expect([await corefile(), await dataOf('coredns-custom')]).toEqual([COREFILE, {}]);
    await east.stop();
    east.start();
  });

  it('is wired again after someone resets the Corefile', async () => {
    await expect.poll(corefile).toContain(`forward . ${address}\n`);
    await east.write(configMap('coredns', { Corefile: COREFILE }));
    await expect.poll(corefile).toContain(`forward . ${address}\n`);
  });

  it('is as it was after leaving, and the imports are gone', async () => {
    await offerAndImport('last');
    await east.stop();
    const local = await clientOf(east.cluster, 'atoll-mesh', 'atoll-leave');
    await leaveClusterSet({ ...east.context, local });
    await expectGone('last');
    expect(await corefile()).toBe(COREFILE);
  });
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
