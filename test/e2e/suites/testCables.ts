import { clusterSetKind, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { captureWhile, leaving, switchOf } from '../mesh/captureWhile';
import { closePort } from '../mesh/faults';
import { NAME } from '../mesh/openMesh';
import { BULK_BYTES, FLOWING, PORTS } from '../mesh/TestPod';

/** It leaves the set on IPsec. */
export function testCables(shared) {
  let demo, mesh, east, west, worker;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    worker = mesh.podOn('east-worker-1');
  });

  const message = async () =>
    readyCondition(await mesh.hub.get(clusterSetKind, { name: 'lab' })).message;
  const swanctl = async (cluster, node, ...args) => {
    const selection = [
      '-lapp.kubernetes.io/component=gateway',
      `--field-selector=spec.nodeName=${node}`,
    ];
    const pod = await cluster.kubectl(['get', 'pods', '-natoll-mesh', '-oname', ...selection]);
    return cluster.kubectl(['exec', '-natoll-mesh', pod, '--', 'swanctl', ...args]);
  };

  /** What the switch carried out of `east` while its worker kept sending a secret. */
  async function wireDuring(act) {
    const { ip } = await mesh.farPod();
    const send = `while [ -e /tmp/sending ]; do echo SECRET; sleep 0.01; done | socat -u - UDP-SENDTO:${ip}:9`;
    await worker.sh(`touch /tmp/sending; (${send}) >/dev/null 2>&1 &`);
    onTestFinished(() => worker.sh('rm -f /tmp/sending'));
    let seen;
    const wire = await captureWhile(switchOf(demo.lab), leaving(east), async () => {
      seen = await worker.during(ip, act);
    });
    return { ...seen, isInClear: wire.includes('SECRET'), bytes: wire.length };
  }
  const SEALED = { ...FLOWING, isInClear: false, bytes: expect.toSatisfy(bytes => bytes > 20_000) };

  test('a new cable whose port is closed takes no traffic, the set says so, and then it does', async () => {
    const pods = () => east.kubectl(['get', 'pods', '-natoll-mesh', '-oname']);
    const before = await pods();
    const closed = await Promise.all(
      mesh.gatewaysOf(west).map(node => closePort(west, node, 4500)),
    );
    const seen = await wireDuring(async () => {
      await mesh.changeSet({ cable: 'ipsec' });
      await expect.poll(message).toMatch(/still uses the cable wireguard.*UDP 4500 is open/);
      expect(await worker.seenBy(NAME)).toBe(worker.ip);
      await Promise.all(closed.map(open => open()));
      await mesh.untilOnCable('ipsec');
    });
    expect(seen).toMatchObject(SEALED);
    expect(await pods()).toBe(before);
    expect(await east.exec('east-gateway-1', ['ls', '/var/lib/atoll'])).not.toContain('wireguard');
  });

  describe('IPsec', () => {
    beforeAll(async () => {
      await mesh.changeSet({ cable: 'ipsec' });
      await mesh.untilOnCable('ipsec');
    });

    test('every pair of gateways has an IKEv2 session with AES-GCM, and the hub has its figures', async () => {
      for (const node of mesh.gatewaysOf(east)) {
        const sessions = await swanctl(east, node, '--list-sas');
        const peers = sessions.match(
          /ESTABLISHED, IKEv2[^]*?INSTALLED, TUNNEL-in-UDP, ESP:AES_GCM_16-256[^]*?remote \S+/g,
        );
        expect(new Set(peers.map(each => each.split(' ').at(-1))).size).toBe(2);
      }
      expect(await worker.sh(`socat -T10 -u TCP:${NAME}:${PORTS.bulk} - | wc -c`)).toBe(
        `${BULK_BYTES}`,
      );
      await expect
        .poll(async () => (await mesh.tunnels(east)).connections[0])
        .toMatchObject({
          ...{ state: 'Connected', mtu: 1350, lastHandshake: expect.any(String) },
          endpoint: expect.stringMatching(/:4500$/),
          receivedBytes: expect.toSatisfy(bytes => bytes > BULK_BYTES),
        });
      expect(await demo.atollctl('admin', ['diagnose'])).toMatch(/^(?![^]*failed)[^]*ipsec/);
    });

    test('50 MB get through a path that silently drops what is over 1,400 bytes', async () => {
      const everywhere = script =>
        Promise.all(
          [east, west].flatMap(cluster =>
            mesh.gatewaysOf(cluster).map(node => cluster.exec(node, ['nft', script])),
          ),
        );
      const mtu = async () => (await mesh.tunnels(east)).connections[0].mtu;
      await everywhere(
        'table ip narrow { chain in { type filter hook prerouting priority -450; udp dport 4500 ip length > 1400 drop; }; }',
      );
      onTestFinished(() => everywhere('delete table ip narrow'));
      await expect.poll(mtu).toBe(1280);
      expect(await worker.sh(`socat -T10 -u TCP:${NAME}:${PORTS.bulk} - | wc -c`)).toBe(
        `${BULK_BYTES}`,
      );
    });

    test('nothing is in clear during a rekey, or while gateways make new keys', async () => {
      const active = await mesh.active(east);
      const spis = async () =>
        (await swanctl(east, active, '--list-sas')).match(/(?<=out )[0-9a-f]{8}/g) ?? [];
      const records = () =>
        demo.lab.cluster('global').kubectl(['get', 'meshgateways', '-A', '-ojson']);
      const [before, oldKeys] = [await spis(), (await records()).match(/MFkw[^"]+/g)];
      expect(new Set(oldKeys).size).toBe(4);
      const seen = await wireDuring(async () => {
        const names = new Set((await swanctl(east, active, '--list-conns')).match(/^west-\w+/gm));
        for (const name of names) await swanctl(east, active, '--rekey', '--child', name);
        await expect.poll(spis).toSatisfy(now => now.some(spi => !before.includes(spi)));
        await demo.atollctl('admin', ['rotate', '--keys', 'lab']);
        await expect.poll(records).toSatisfy(text => oldKeys.every(key => !text.includes(key)));
        await mesh.untilWarm();
      });
      expect(seen).toMatchObject(SEALED);
      const [, line] = (await east.exec(active, ['cat', '/var/lib/atoll/ipsec.key'])).split('\n');
      const logs = await east.kubectl(
        'logs -natoll-mesh -lapp.kubernetes.io/name=atoll-mesh --tail=-1'.split(' '),
      );
      expect(logs + (await records())).not.toContain(line);
    });

    test('nor with the daemons killed and the filters flushed, nor when they start again', async () => {
      const nodes = mesh.gatewaysOf(east);
      const onAll = script => Promise.all(nodes.map(node => east.exec(node, ['sh', '-c', script])));
      const script = '$(pgrep -of "^bash /app/tunnel-device")';
      const seen = await wireDuring(async () => {
        await onAll(
          `kill -STOP ${script}; kill -KILL $(pgrep -x charon); nft delete table ip atoll-ipsec`,
        );
        await expect.poll(() => worker.seenBy(NAME)).toBe('');
        await expect
          .poll(async () => mesh.metrics(east, nodes[0]))
          .toContain('atoll_agent_ready 0');
        await onAll(`kill -CONT ${script}`);
        await mesh.untilWarm();
      });
      expect(seen).toMatchObject(SEALED);
    });

    test('a gateway takes no VXLAN that has not come through ESP', async () => {
      const target = west.node('west-gateway-1');
      await east.exec('east-gateway-1', ['bash', '-c', `echo >/dev/udp/${target.address}/4807`]);
      await expect
        .poll(() => west.exec(target.name, 'nft list chain ip atoll-ipsec receive'.split(' ')))
        .toContain('counter packets 1 ');
    });

    test('connections outlive new agents with no loss, a drain, and a power cut', async () => {
      const { ip } = await mesh.farPod();
      expect(await worker.during(ip, () => mesh.restart(east, 'gateway'))).toMatchObject({
        ...FLOWING,
        lost: 0,
      });
      const seen = await wireDuring(async () => {
        await mesh.drain(east);
        const [active, standby] = [await mesh.active(east), await mesh.standby(east)];
        await east.stopNode(active);
        await expect.poll(() => mesh.active(east)).toBe(standby);
        await east.startNode(active);
        await mesh.untilWarm();
        await mesh.podOn(active).untilReady();
      });
      expect(seen).toMatchObject(SEALED);
    });
  });
}
