import { GatewaySpec, MemberSpec } from '@atoll/broker';
import { expect, test } from 'vitest';
import { planTunnels } from './planTunnels';

const east = { cluster: 'east', podCidrs: ['10.1.0.0/16'], serviceCidrs: ['10.101.0.0/16'] };
const west = { cluster: 'west', podCidrs: ['10.2.0.9/16'], serviceCidrs: ['10.102.0.0/16'] };
const gateway = (cluster: string, publicKey: string, term?: number): GatewaySpec => ({
  cluster,
  node: publicKey,
  address: '192.0.2.2',
  port: 51840,
  publicKey,
  term,
  connectedTo: [],
});
const plan = (members: MemberSpec[], gateways: GatewaySpec[] = []) =>
  planTunnels({ cluster: 'east', address: '192.0.2.1', members, gateways });

test('every remote gateway is a peer, and the highest term gets the ranges', () => {
  const gateways = [gateway('west', 'old', 1), gateway('west', 'new', 2), gateway('west', 'idle')];
  expect(plan([east, west], gateways)?.peers).toMatchObject([
    { publicKey: 'new', allowedIps: ['10.2.0.0/16', '10.102.0.0/16'] },
    { publicKey: 'old', allowedIps: [] },
    { publicKey: 'idle', allowedIps: [] },
  ]);
});

test("no tunnel goes to a stranger, to this cluster, or to this cluster's key", () => {
  const gateways = [gateway('gone', 'a', 1), gateway('east', 'b', 1), gateway('west', 'b', 1)];
  expect(plan([east, west], gateways)?.peers).toEqual([]);
});

test("a range that covers this cluster's pods or this node is refused", () => {
  const greedy = { ...west, podCidrs: ['10.1.128.0/17', '192.0.2.0/24'] };
  expect(plan([east, greedy])).toMatchObject({
    ranges: { remote: ['10.102.0.0/16'] },
    refused: [
      '10.1.128.0/17 of west overlaps 10.1.0.0/16',
      '192.0.2.0/24 of west overlaps 192.0.2.1/32',
    ],
  });
});

test('a member list without this cluster is unknown, not empty', () => {
  expect(plan([west])).toBeUndefined();
});
