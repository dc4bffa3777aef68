import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { describe, expect, test } from 'vitest';
import { readArchive } from '../integration/gather/readArchive';
import { PORTS, TestPod } from './mesh/TestPod';
import { openNetworks } from './networks/openNetworks';
import { testCalls, testHostCalls, testPowerCut } from './networks/testCalls';
import { testModes } from './networks/testModes';
import { testTruth } from './networks/testTruth';

// Both have one Service range, as GKE's clusters do.
const serviceCidr = '10.111.0.0/16';
const shared = openNetworks({
  east: { network: 'blocks', serviceCidr, gateways: 1 },
  west: { network: 'shared-subnet', serviceCidr },
});

describe('calls', () => {
  testCalls(shared, { east: 'blocks', west: 'aws-vpc' });
  testHostCalls(shared, 'east');

  test('the subnet is found, and the Service range that both have stays inside', async () => {
    const { hub, west } = shared.mesh;
    const { status } = await hub.get(clusterSetKind, { name: 'lab' });
    expect(status.ranges[1]).toMatchObject({
      podCidrs: [west.podCidr],
      hosts: west.nodes.map(node => node.address),
      unroutedCidrs: [serviceCidr],
    });
    expect(status.members[1].message).toContain(`${serviceCidr} is not routed`);
  });

  test("gather has the CNI's address blocks and the cluster's DNS pods", async () => {
    const { kubeconfigPath } = shared.demo.lab;
    const archive = `${kubeconfigPath}.tar.gz`;
    await shared.demo.atollctl('admin', ['gather', '-o', archive, '--kubeconfig', kubeconfigPath]);
    const files = await readArchive(archive);
    expect(files['members/east/calico-blockaffinity.yaml']).toContain('node: east-worker-1');
    expect(files['members/east/dns-pods.yaml']).toContain('phase: Running');
  });

  test('of a shared subnet, the mesh reaches only the pods, and the nodes stay in reach outside it', async () => {
    const { west, podOn, active } = shared.mesh;
    const [caller, server] = ['east-worker-1', 'west-worker-1'].map(podOn);
    const gateway = await active(west);
    const [database, ownAddress] = [server.node, gateway].map(node =>
      west.node(node).address.replace(/\d+$/, '3'),
    );
    const watch = async (node, address) => {
      await west.exec(node, ['ip', 'address', 'add', `${address}/32`, 'dev', 'eth0']);
      await west.exec(node, [
        'nft',
        `table ip seen { chain in { type filter hook input priority 500; ip daddr ${address} counter; }; }`,
      ]);
    };
    await watch(server.node, database);
    await watch(gateway, ownAddress);
    for (const address of [database, ownAddress])
      await caller.sh(`echo | socat -u - UDP:${address}:${PORTS.whoAmI}`);
    // This call comes after them on the same way.
    expect(await caller.seenBy(server.ip, 'UDP')).toBe(caller.ip);
    for (const node of [server.node, gateway])
      expect(await west.exec(node, ['nft', 'list', 'table', 'ip', 'seen'])).toContain('packets 0 ');
    await caller.sh(`ping -c1 -W5 ${west.node(server.node).address}`);
  });

  test('another machine in a shared subnet is called as before, at the first try', async () => {
    const { east, west, podOn } = shared.mesh;
    const caller = podOn('east-worker-1');
    const machine = west.node('west-worker-1').address.replace(/\d+$/, '4');
    await west.addAddress('west-worker-1', machine);
    await TestPod.start(west, 'west-worker-1', {
      namespace: 'default',
      hostNetwork: true,
      serves: true,
    });
    const call = `socat -T10 -u TCP:${machine}:${PORTS.whoAmI},connect-timeout=60 -`;
    expect(await caller.sh(call)).toBe(east.node(caller.node).address);
  });

  test('an address that was taken for a machine goes through the tunnel once a pod has it', async () => {
    const { east, west, podOn } = shared.mesh;
    const [caller, server] = ['east-worker-1', 'west-worker-1'].map(podOn);
    const next = Array.from({ length: 20 }, (_, n) =>
      server.ip.replace(/\d+$/, last => `${Number(last) + n + 1}`),
    );
    const outside = () => east.exec(caller.node, ['ip', 'route', 'show', 'table', '4801']);
    await caller.sh(next.map(each => `echo | socat -u - UDP:${each}:9`).join(';'));
    await expect.poll(outside).toContain(`throw ${next.at(-1)} `);
    const pod = await TestPod.start(west, server.node, { namespace: 'default' });
    expect(next).toContain(pod.ip);
    await expect.poll(() => caller.seenBy(pod.ip)).toBe(caller.ip);
    expect(await outside()).not.toContain(`throw ${server.ip} `);
  });

  test("calls pass the legacy iptables' policy of DROP, and not its rules", async () => {
    const { east, podOn } = shared.mesh;
    const [caller, server] = ['west-worker-1', 'east-worker-1'].map(podOn);
    const legacy = line => east.exec(server.node, ['iptables-legacy', ...line.split(' ')]);
    await legacy('-P FORWARD DROP');
    await expect.poll(() => caller.seenBy(server.ip)).toBe(caller.ip);
    await legacy('-N POLICY');
    await legacy(`-A POLICY -s ${caller.ip} -j DROP`);
    await legacy('-A FORWARD -j POLICY');
    await expect.poll(() => caller.seenBy(server.ip)).toBe('');
    await legacy('-D FORWARD -j POLICY');
    await legacy('-P FORWARD ACCEPT');
    await expect.poll(() => legacy('-S FORWARD')).toBe('-P FORWARD ACCEPT');
  });
});
describe('health', () => testTruth(shared));
describe('failover', () => testPowerCut(shared, 'west'));
describe('modes', () => testModes(shared, { reusesAddresses: true }));
