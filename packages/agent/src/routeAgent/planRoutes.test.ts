import { expect, test } from 'vitest';
import { planRoutes } from './planRoutes';

const node = (name, n) => ({ name, address: `192.0.2.${n}`, podCidrs: [`10.1.${n}.0/24`] });
const gateways = [
  { node: 'a', address: '192.0.2.1' },
  { node: 'b', address: '192.0.2.2' },
];
const onWorker = {
  node: 'worker',
  ownAddresses: ['127.0.0.1', '192.0.2.3', '10.1.3.1'],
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
  });
});

test('a remote range that covers a node is not routed', () => {
  const state = { ...onWorker.state, remote: ['192.0.2.0/31'] };
  expect(planRoutes({ ...onWorker, state })).toMatchObject({
    toGateway: [],
    ranges: { remote: [] },
  });
});
