import { brokerTypes, GatewaySpec, parseRecords, ServiceSpec } from '@atoll/broker';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { beforeAll, expect, it } from 'vitest';
import { LabCluster, waitFor } from '../lab';
import { openApiOnlyLab } from './openApiOnlyLab';
import { TestBroker } from './mesh/TestBroker';

const NOT_OWN = 'east may write only its own records';
let cluster: LabCluster;
let broker: TestBroker;
let east: KubeClient;

const gatewaySpec = (owner: string): GatewaySpec => ({
  cluster: owner,
  node: 'a',
  address: '192.0.2.1',
  port: 51840,
  publicKey: `${'A'.repeat(43)}=`,
  term: 1,
  connectedTo: ['north'],
});
const gateway = (name: string, owner: string) =>
  broker.record(brokerTypes.gateway, name, gatewaySpec(owner));
const serviceSpec: ServiceSpec = {
  cluster: 'east',
  namespace: 'shop',
  service: 'api',
  type: 'ClusterSetIP',
  ports: [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 'web', appProtocol: 'http' }],
  selector: { app: 'api' },
  exportedAt: '2026-01-01T00:00:00Z',
};

beforeAll(async () => {
  const { lab, discard } = await openApiOnlyLab();
  cluster = await lab.addCluster({ name: 'global' });
  broker = await TestBroker.install(cluster);
  east = await broker.join('east', '10.1.0.0/16');
  // The API server takes a moment to load a new policy.
  await waitFor('the admission policy', () =>
    east.apply(gateway('probe.a', 'probe'), 'test').then(
      probe => broker.admin.delete(probe),
      (error: Error) => error.message.includes(NOT_OWN),
    ),
  );
  return discard;
});

it('lets a member write, read back whole and delete its own records', async () => {
  const written = await east.apply(gateway('east.a', 'east'), 'test');
  expect(parseRecords(brokerTypes.gateway, [written])).toEqual([gatewaySpec('east')]);
  await east.delete(written);
  expect(await broker.names(brokerTypes.gateway)).not.toContain('east.a');

  const record = broker.record(brokerTypes.service, 'east.api.shop', serviceSpec);
  expect((await east.create(record)).spec).toEqual(serviceSpec);
});

it.each([
  ['west.a', 'west'],
  ['west.a', 'east'],
  ['east.b', 'west'],
  ['eastern.a', 'east'],
])('refuses east a record named %s about %s', async (name, owner) => {
  await expect(east.create(gateway(name, owner))).rejects.toThrow(NOT_OWN);
});

it("refuses a change to another's record, and its deletion", async () => {
  const theirs = await broker.admin.create(gateway('west.kept', 'west'));
  await expect(east.mergePatch(theirs, { spec: { term: 9 } })).rejects.toThrow(NOT_OWN);
  await expect(east.mergePatch(theirs, { spec: { cluster: 'east' } })).rejects.toThrow(NOT_OWN);
  await expect(east.delete(theirs)).rejects.toThrow(NOT_OWN);
});

it('refuses a second record for one service, and a finalizer', async () => {
  const twin = broker.record(brokerTypes.service, 'east.twin', serviceSpec);
  await expect(east.create(twin)).rejects.toThrow('must be named');
  const own = await east.create(gateway('east.c', 'east'));
  const finalizers = ['example.test/stay'];
  await expect(east.mergePatch(own, { metadata: { finalizers } })).rejects.toThrow('finalizers');
});

it("keeps a member from the hub's records and from Secrets", async () => {
  const grant = { namespace: 'shop', service: 'api', sources: [] };
  const policy = broker.record(brokerTypes.policy, 'policy', { exports: 'open' });
  const { namespace } = broker;
  const attempts = [
    () => east.create(broker.record(brokerTypes.grant, 'east.mine', grant)),
    () => east.apply(policy, 'test'),
    () => east.delete({ ...brokerTypes.member, metadata: { namespace, name: 'east' } }),
    () => east.list(builtinTypes.secret, { namespace }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: 403 });
});

it('lets the namespace be deleted with records in it', async () => {
  await east.create(gateway('east.last', 'east'));
  await cluster.kubectl(['delete', 'namespace', broker.namespace, '--timeout=40s']);
  expect(await broker.names(brokerTypes.gateway)).toEqual([]);
});
