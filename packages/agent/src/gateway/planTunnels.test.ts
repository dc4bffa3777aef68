import { expect, test } from 'vitest';
import { planTunnels } from './planTunnels';

const member = (cluster, n) => ({
  cluster,
  podCidrs: [`10.${n}.0.9/16`],
  serviceCidrs: [`10.10${n}.0.0/16`],
  probeCidr: `241.255.${n}.0/28`,
});
const [east, west, north] = [member('east', 1), member('west', 2), member('north', 3)];
const gateway = (cluster, node, probeAddress, rest) => ({
  cluster,
  node,
  probeAddress,
  address: '192.0.2.2',
  publicKey: node,
  ...rest,
});
const spared = new Map([['192.0.2.1', 'the broker']]);
const plan = (members, gateways = [], node = 'own') =>
  planTunnels({ cluster: 'east', node, members, gateways, spared });
const peersOf = ({ remotes }) => remotes.flatMap(remote => remote.peers.map(peer => peer.node));

test("every gateway of a member is a peer, and none of a stranger or with another's address", () => {
  const gateways = [
    gateway('west', 'a', '241.255.2.1'),
    gateway('west', 'b', '241.255.2.2'),
    gateway('west', 'thief', '241.255.1.1'),
    gateway('gone', 'c', '241.255.9.1'),
  ];
  expect(peersOf(plan([east, west], gateways))).toEqual(['a', 'b']);
});

test('a gateway that copies a key, or sits inside a routed range, displaces nothing', () => {
  const planned = plan(
    [east, west, north],
    [
      gateway('west', 'a', '241.255.2.1'),
      gateway('north', 'copy', '241.255.3.1', { publicKey: 'a' }),
      gateway('north', 'inside', '241.255.3.2', { address: '10.2.0.7' }),
    ],
  );
  expect(peersOf(planned)).toEqual(['a']);
  expect(planned.remotes[0].ranges).toEqual(['10.2.0.0/16', '10.102.0.0/16']);
  expect(planned.refused).toHaveLength(2);
});

test("a range that covers this cluster's pods or the broker is refused", () => {
  expect(plan([east, { ...west, podCidrs: ['10.1.128.0/17', '192.0.2.0/24'] }])).toMatchObject({
    remotes: [{ ranges: ['10.102.0.0/16'] }],
    refused: [
      '10.1.128.0/17 of west overlaps 10.1.0.0/16',
      '192.0.2.0/24 of west covers the broker at 192.0.2.1',
    ],
  });
});

test('of two siblings with one probe address, the later moves', () => {
  const both = ['a', 'b'].map(node => gateway('east', node, '241.255.1.5'));
  expect(plan([east], both, 'a').probeAddress).toBe('241.255.1.5');
  expect(plan([east], both, 'b').probeAddress).toMatch(/^241\.255\.1\.(?!5$)/);
});

test('a member list without this cluster is unknown, not empty', () => {
  expect(plan([west])).toBeUndefined();
});

test("a member's hosts and gateways among its pods stay outside the tunnel, and the broker too", () => {
  const vpc = { ...west, podCidrs: ['192.0.2.0/24'], hosts: ['192.0.2.1', '198.51.100.1'] };
  const planned = plan([east, vpc], [gateway('west', 'a', '241.255.2.1')]);
  expect(planned).toMatchObject({ outside: ['192.0.2.1', '192.0.2.2'], refused: [] });
  expect(peersOf(planned)).toEqual(['a']);
});

test('only the active gateway of a member with a shared subnet names machines, and only in there', () => {
  const machines = ['10.2.0.7', '10.3.0.7'];
  const gateways = [
    gateway('west', 'off', '241.255.2.1', { term: 1, machines: ['10.2.0.8'] }),
    gateway('west', 'active', '241.255.2.2', { term: 2, machines }),
    gateway('north', 'overlay', '241.255.3.1', { term: 1, machines }),
  ];
  expect(plan([east, { ...west, hosts: [] }, north], gateways).outside).toEqual(['10.2.0.7']);
});

test('a Service range that two members have is routed by neither of them', () => {
  const { serviceCidrs } = west;
  const twin = member => ({ ...member, serviceCidrs, unroutedCidrs: serviceCidrs });
  expect(plan([twin(east), west, twin(north)])).toMatchObject({
    remotes: [{ ranges: ['10.2.0.0/16'] }, { ranges: ['10.3.0.0/16'] }],
    refused: [],
  });
});
