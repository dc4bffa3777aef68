import { KubeNode } from '@atoll/kube';
import { expect, test } from 'vitest';
import { planRoutes, RouteInputs } from './planRoutes';

const node = (name: string, index: number): KubeNode => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name },
  spec: { podCIDRs: [`fd00:${index}::/64`, `10.1.${index}.0/24`] },
  status: { addresses: [{ type: 'InternalIP', address: `192.0.2.${index}` }] },
});
const onWorker: RouteInputs = {
  node: 'worker',
  ownAddresses: ['127.0.0.1', '192.0.2.2', '10.1.2.1'],
  activeGateway: 'gateway',
  nodes: [node('gateway', 1), node('worker', 2)],
  ranges: { localServices: [], localPods: ['10.1.0.0/16'], remote: ['10.2.0.0/16'] },
};

test('a worker sends remote ranges to the active gateway', () => {
  expect(planRoutes(onWorker)).toMatchObject({
    neighbours: ['192.0.2.1'],
    toGateway: [{ cidr: '10.2.0.0/16', via: '192.0.2.1' }],
    fromTunnel: [],
    hostSource: '10.1.2.1',
  });
});

test("the active gateway sends what arrives on to each node's IPv4 pods", () => {
  expect(planRoutes({ ...onWorker, node: 'gateway' })).toMatchObject({
    neighbours: ['192.0.2.2'],
    toGateway: [],
    fromTunnel: [{ cidr: '10.1.2.0/24', via: '192.0.2.2' }],
  });
});

test('a remote range that covers a node is not routed', () => {
  const ranges = { ...onWorker.ranges, remote: ['192.0.2.0/31'] };
  expect(planRoutes({ ...onWorker, ranges })).toMatchObject({
    toGateway: [],
    ranges: { remote: [] },
  });
});

test('there is no plan while the gateway node is unknown', () => {
  expect(planRoutes({ ...onWorker, activeGateway: 'gone' })).toBeUndefined();
});
