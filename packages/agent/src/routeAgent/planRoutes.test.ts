import { expect, test } from 'vitest';
import { planRoutes } from './planRoutes';

const node = (name, n) => ({ name, address: `192.0.2.${n}` });
const gateways = [
  { node: 'a', address: '192.0.2.1' },
  { node: 'b', address: '192.0.2.2' },
];
const onWorker = {
  node: 'worker',
  own: { addresses: ['127.0.0.1', '192.0.2.3', '10.1.3.1'], subnets: ['192.0.2.0/24'] },
  places: ['a', 'b', 'worker'].map((name, n) => ({ node: name, cidr: `10.1.${n + 1}.0/24` })),
  leader: gateways[0],
  nodes: [node('a', 1), node('b', 2), node('worker', 3)],
  state: { localServices: [], localPods: ['10.1.0.0/16'], remote: ['10.2.0.0/16'], gateways },
};

test('a worker sends remote ranges to the leader, and knows the standby already', () => {
  expect(planRoutes(onWorker)).toMatchObject({
    neighbours: ['192.0.2.1', '192.0.2.2'],
    toGateway: [{ cidr: '10.2.0.0/16', via: '192.0.2.1' }],
    fromTunnel: [],
    hostSource: '10.1.3.1',
  });
});

test('a standby that takes over only drops its route to the old leader', () => {
  const standby = planRoutes({ ...onWorker, node: 'b' });
  expect(standby.fromTunnel).toContainEqual({
    cidr: '10.1.3.0/24',
    device: 'atoll-vx',
    via: '192.0.2.3',
  });
  expect(planRoutes({ ...onWorker, node: 'b', leader: gateways[1] })).toEqual({
    ...standby,
    toGateway: [],
    checks: standby.checks.slice(1),
  });
});

test('a remote range that covers a node is not routed', () => {
  const state = { ...onWorker.state, remote: ['192.0.2.0/31'] };
  expect(planRoutes({ ...onWorker, state })).toMatchObject({
    toGateway: [],
    ranges: { remote: [] },
  });
});

test('in a shared subnet, a gateway passes on only what is for a pod, and no node calls as one', () => {
  const state = { ...onWorker.state, localPods: ['192.0.2.0/24'], sharesSubnet: true };
  const own = { addresses: ['192.0.2.1', '192.0.2.77'], subnets: ['192.0.2.0/24'] };
  const places = [
    { cidr: '192.0.2.10/32', node: 'a' },
    { cidr: '192.0.2.11/32', node: 'worker' },
  ];
  expect(planRoutes({ ...onWorker, node: 'a', own, places, state })).toMatchObject({
    fromTunnel: [
      { cidr: '192.0.2.10/32', type: 'throw' },
      { cidr: '192.0.2.11/32', via: '192.0.2.3' },
      { cidr: '192.0.2.0/24', type: 'blackhole' },
    ],
    hostSource: undefined,
  });
});
