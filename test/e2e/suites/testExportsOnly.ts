import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { beforeAll, expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { NAME } from '../mesh/openMesh';
import { PORTS } from '../mesh/TestPod';

/** It revokes the export of `NAME`. */
export function testExportsOnly(shared) {
  let mesh, worker, server;

  beforeAll(() => {
    ({ mesh } = shared);
    [worker, server] = ['east-worker-1', 'west-gateway-1'].map(mesh.podOn);
  });

  test('exports-only admits a granted port, and drops and counts the rest', async () => {
    await mesh.changeSet({ network: 'exports-only' });
    await expect.poll(() => server.seenBy(worker.ip)).toBe('');
    await expect.poll(() => worker.seenBy(NAME)).toBe(worker.ip);
    expect(await worker.seenBy(NAME, 'UDP')).toBe(worker.ip);

    const serviceIp = await mesh.west.kubectl(
      'get service echo -nwires -ojsonpath={.spec.clusterIP}'.split(' '),
    );
    const attempts = [
      worker.sh(`ping -c1 -W1 ${server.ip}`),
      worker.sh(`socat -u /dev/null TCP:${server.ip}:5201,connect-timeout=1`),
      worker.sh(`socat -u TCP:${serviceIp}:${PORTS.whoAmI},connect-timeout=1 -`),
      // An exporter must not get in by posing as a reply.
      server.sh(
        `socat -u TCP:${worker.ip}:${PORTS.whoAmI},connect-timeout=1,sourceport=${PORTS.bulk},reuseaddr -`,
      ),
    ];
    expect((await Promise.allSettled(attempts)).map(each => each.status)).toEqual(
      attempts.map(() => 'rejected'),
    );
    await expect
      .poll(async () => (await mesh.tunnels(mesh.west)).droppedPackets)
      .toBeGreaterThanOrEqual(3);
  });

  test('there, connections outlive a failover on each side, and a revocation cuts them', async () => {
    const seen = await worker.during(server.ip, async () => {
      for (const cluster of [mesh.west, mesh.east]) await mesh.drain(cluster);
    });
    expect(seen).toMatchObject({ udp: true, tcp: true });
    const revoke = async () => {
      await shared.demo.atollctl('owner', ['revoke', 'echo', '-p', 'wires']);
      await expect.poll(() => worker.seenBy(server.ip)).toBe('');
    };
    expect(await worker.during(server.ip, revoke, { isCut: true })).toMatchObject({
      udp: false,
      tcp: false,
    });
  });

  test('with the broker down, a port closes when its pod leaves the Service, and when the grant ends after a restart', async () => {
    const { demo } = shared;
    const global = demo.lab.cluster('global');
    const isOpen = async () => (await worker.seenBy(server.ip)) === worker.ip;
    const label = app =>
      mesh.west.kubectl(['label', '--overwrite', '-nwires', 'pod', server.name, `app=${app}`]);
    async function withoutBroker(work) {
      await global.stopApi();
      await work().finally(() => global.startApi());
      await untilReady(mesh.hub, clusterKind, { name: 'global' });
    }
    await demo.atollctl('admin', ['approve', 'echo', '-p', 'wires']);
    await expect.poll(isOpen).toBe(true);

    const at = new Date(Date.now() + 60_000).toISOString();
    await demo.atollctl('owner', ['revoke', 'echo', '-p', 'wires', '--at', at]);
    const saved = node => mesh.west.exec(node, ['cat', '/run/atoll/exports.json']).then(JSON.parse);
    for (const node of mesh.gatewaysOf(mesh.west)) {
      await expect
        .poll(async () => (await saved(node)).grants.filter(each => each.service === 'echo'))
        .toMatchObject([{ expiresAt: at }]);
    }
    await withoutBroker(async () => {
      await label('stranger');
      await expect.poll(isOpen).toBe(false);
      await label('echo');
      await mesh.west.kubectl([
        'delete',
        'pods',
        '-natoll-mesh',
        '-lapp.kubernetes.io/component=gateway',
      ]);
      // On a very slow machine, the grant has ended by now.
      await expect.poll(async () => Date.now() > Date.parse(at) || isOpen()).toBe(true);
      await expect.poll(isOpen, { timeout: 120_000 }).toBe(false);
    });
    await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
  });
}
