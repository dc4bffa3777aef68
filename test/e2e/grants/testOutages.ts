import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { NONE, waysOpen } from './testProjects';

/** It starts with `billing` admitted, and revokes that. */
export function testOutages(shared) {
  const server = () => shared.mesh.podOn('west-gateway-1');

  test("a team's connections outlive failovers and restarts, and no other team gets in meanwhile", async () => {
    const { teams, mesh } = shared;
    const { ip } = server();
    const knock = `for n in $(seq 1200); do echo | socat -t0.1 - UDP:${ip}:7000; done`;
    await teams.ads.sh(`(${knock}) >/tmp/answers 2>/dev/null & echo $! >/tmp/knocker`);
    const seen = await teams.billing.during(ip, async () => {
      for (const cluster of [mesh.east, mesh.west]) await mesh.drain(cluster);
      for (const agent of ['route-agent', 'gateway']) await mesh.restart(mesh.east, agent);
    });
    expect(seen).toMatchObject({ udp: true, tcp: true });
    expect(await teams.ads.sh('kill $(cat /tmp/knocker) || true; cat /tmp/answers')).toBe('');
  });

  test('a table that someone empties is filled again, and admits nobody meanwhile', async () => {
    const { teams, mesh } = shared;
    for (const damage of ['flush set ip atoll-calls granted', 'delete table ip atoll-calls']) {
      await mesh.east.exec(teams.ads.node, ['nft', damage]);
      expect(await teams.ads.seenBy(server().ip, 'UDP')).toBe('');
      await expect.poll(() => teams.billing.seenBy(server().ip)).toBe(teams.billing.ip);
    }
  });

  test('with the broker down, a new pod can call, and one team is revoked', async () => {
    const { demo, teams, mesh } = shared;
    const { ip } = server();
    const global = demo.lab.cluster('global');
    await global.stopApi();
    try {
      const fresh = await teams.podOf('billing', { name: 'fresh' });
      await expect.poll(() => fresh.seenBy(ip)).toBe(fresh.ip);
      await teams.decide('revoke', 'billing');
      await expect.poll(() => waysOpen(fresh, ip)).toEqual(NONE);
      expect(await teams.wires.seenBy(ip)).toBe(teams.wires.ip);
    } finally {
      await global.startApi();
    }
    await untilReady(mesh.hub, clusterKind, { name: 'global' });
    await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
  });
}
