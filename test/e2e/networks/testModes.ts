import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { routedAddress } from '@atoll/broker';
import { expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { describeGrants } from '../grants/describeGrants';
import { testGlobalnetGrant, testProjects } from '../grants/testProjects';
import { NAME } from '../mesh/openMesh';
import { BULK_BYTES, PORTS } from '../mesh/TestPod';
import { insideDuring, UNHARMED } from './testCalls';

const TRACES = `ip link; ip rule; ip route show table all; nft list ruleset | grep 'atoll-[*a-z]*"\\|table [a-z]* atoll' || true`;

/** It replaces the cluster set, so it comes last. */
export function testModes(shared, { reusesAddresses = false } = {}) {
  const workers = () => ['east-worker-1', 'west-worker-1'].map(shared.mesh.podOn);

  test('exports-only admits the export, under its caller, and nothing else', async () => {
    const { mesh } = shared;
    const [east, west] = workers();
    await mesh.changeSet({ network: 'exports-only' });
    const gatewayPod = mesh.podOn('east-gateway-1');
    await expect.poll(() => west.seenBy(gatewayPod.ip)).toBe('');
    await expect.poll(() => east.seenBy(NAME)).toBe(east.ip);
    expect(await east.seenBy(west.ip, 'UDP')).toBe(east.ip);
    await expect(east.sh(`ping -c1 -W1 ${west.ip}`)).rejects.toThrow();
    await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
  });

  describeGrants('grants between teams', shared, () => testProjects(shared, { reusesAddresses }));

  test('the clusters leave, and join a set with Globalnet, and nothing inside them is lost', async () => {
    const { demo, mesh } = shared;
    let ranges;
    const gateways = await Promise.all([mesh.east, mesh.west].map(mesh.active));
    const inside = await insideDuring(mesh, gateways, async () => {
      await demo.atollctl('admin', ['delete', 'clusterset', 'lab', '--yes', '--wait']);
      for (const { cluster, node } of mesh.pods) {
        await expect
          .poll(() => cluster.exec(node, ['sh', '-c', TRACES]))
          .not.toMatch(/atoll|(lookup|table) 480|241\.255/);
      }
      const spec = {
        clusters: ['east', 'west'],
        network: 'flat',
        exports: 'open',
        globalnet: true,
      };
      await mesh.hub.apply(clusterSetKind, { metadata: { name: 'lab' }, spec });
      ({ ranges } = (await untilReady(mesh.hub, clusterSetKind, { name: 'lab' })).status);
    });
    expect(inside).toMatchObject([UNHARMED, UNHARMED]);

    const globalOf = ({ cluster, ip }) =>
      routedAddress(
        ranges.find(each => each.cluster === cluster.name),
        ip,
      );
    for (const [from, to] of [workers(), workers().reverse()]) {
      expect(globalOf(from)).toMatch(/^242\./);
      await expect.poll(() => from.seenBy(globalOf(to))).toBe(globalOf(from));
      expect(await from.sh(`socat -T10 -u TCP:${globalOf(to)}:${PORTS.bulk} - | wc -c`)).toBe(
        `${BULK_BYTES}`,
      );
    }
  }, 480_000);

  describeGrants('with Globalnet', shared, () => testGlobalnetGrant(shared));
}
