import { routedAddress } from '@atoll/broker';
import { beforeAll, describe, expect, test } from 'vitest';
import { describeGrants } from '../grants/describeGrants';
import { testGlobalnetGrant } from '../grants/testProjects';
import { captureWhile, leaving, switchOf } from '../mesh/captureWhile';
import { echoService } from '../mesh/openMesh';
import { BULK_BYTES, PORTS, TestPod } from '../mesh/TestPod';
import { testRelay } from './testReach';

export function testSetModes(shared) {
  let demo, mesh, east, west, worker, server;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    [worker, server] = ['east-worker-1', 'west-gateway-1'].map(mesh.podOn);
  });

  test('the VXLAN cable carries the same traffic in the clear, and fails over too', async () => {
    await mesh.changeSet({ network: 'flat', cable: 'vxlan' });
    await mesh.untilOnCable('vxlan');
    await expect.poll(() => worker.seenBy(server.ip)).toBe(worker.ip);
    expect(await worker.during(server.ip, () => mesh.drain(west))).toMatchObject({
      udp: true,
      tcp: true,
    });
    const call = () =>
      worker.sh(
        `yes SECRET | head -c 100000 | socat - TCP:${server.ip}:${PORTS.echo} | grep -c SECRET`,
      );
    expect(await captureWhile(switchOf(demo.lab), leaving(east), call)).toContain('SECRET');
  });

  test('there, a member cannot send from outside its ranges', async () => {
    const [from, to] = [await mesh.active(east), await mesh.active(west)];
    const sources = { 9: '10.99.0.1', 10: worker.ip };
    const rules = make =>
      Object.entries(sources)
        .map(([port, source]) => `udp dport ${port} ${make(source)};`)
        .join(' ');
    const table = (hook, body) => [
      'nft',
      `table ip forged { chain probe { type filter hook ${hook}; ${body} }; }`,
    ];
    await east.exec(
      from,
      table(
        'postrouting priority 400',
        rules(source => `ip saddr set ${source}`),
      ),
    );
    await west.exec(
      to,
      table(
        'prerouting priority -400',
        rules(() => 'counter'),
      ),
    );
    const arrived = () => west.exec(to, ['nft', 'list', 'table', 'ip', 'forged']);
    await worker.sh(`for port in 9 10; do echo | socat -u - UDP:${server.ip}:$port; done`);
    await expect.poll(arrived).toContain('dport 10 counter packets 1 ');
    expect(await arrived()).toContain('dport 9 counter packets 0 ');
    for (const [cluster, node] of [
      [east, from],
      [west, to],
    ])
      await cluster.exec(node, ['nft', 'delete', 'table', 'ip', 'forged']);
  });

  test('without Globalnet, a cluster with the same ranges is refused', async () => {
    await expect(mesh.changeSet({ clusters: ['east', 'west', 'edge'] })).rejects.toThrow(
      '10.11.0.0/16 of edge overlaps 10.11.0.0/16 of east. Make the set with globalnet: true',
    );
  });

  test('a removed member loses its tunnels, and its nodes are as they were', async () => {
    await mesh.changeSet({ clusters: ['east'] });
    for (const node of mesh.gatewaysOf(east)) {
      await expect
        .poll(() =>
          east.exec(node, [
            'sh',
            '-c',
            'ip route show table 4802; bridge fdb show dev atoll-cable',
          ]),
        )
        .toBe('');
    }
    const traces =
      'ip link; ip rule; ip route show table all; nft list tables; find /var/lib/atoll /run/atoll* -mindepth 1';
    for (const { name } of west.nodes) {
      await expect
        .poll(() => west.exec(name, ['sh', '-c', traces]))
        .not.toMatch(/atoll|(lookup|table) 480/);
    }
  });

  test("with Globalnet on IPsec, clusters with the same ranges reach each other's pods and services", async () => {
    const edge = demo.lab.cluster('edge');
    await edge.kubectl(['create', 'namespace', 'wires']);
    const [{ status }, twin] = await Promise.all([
      mesh.replaceSet({ clusters: ['east', 'edge'], globalnet: true, cable: 'ipsec' }),
      TestPod.start(edge, 'edge-gateway-1'),
    ]);
    const globalOf = pod =>
      routedAddress(
        status.ranges.find(each => each.cluster === pod.cluster.name),
        pod.ip,
      );
    expect([globalOf(worker), globalOf(twin)]).toEqual([
      expect.stringMatching(/^242\./),
      expect.stringMatching(/^242\./),
    ]);
    for (const [from, to] of [
      [worker, twin],
      [twin, worker],
    ]) {
      await expect.poll(() => from.seenBy(globalOf(to))).toBe(globalOf(from));
      expect(await from.seenBy(globalOf(to), 'UDP')).toBe(globalOf(from));
      await from.sh(`ping -c1 -W5 ${globalOf(to)}`);
    }

    for (const [name, spec] of [['twin'], ['headless', { clusterIP: 'None' }]]) {
      const metadata = { namespace: 'wires', name };
      const serviceExport = {
        apiVersion: 'multicluster.x-k8s.io/v1alpha1',
        kind: 'ServiceExport',
        metadata,
      };
      await edge.kubectl(['apply', '-f-'], {
        input: echoService(name, spec) + JSON.stringify(serviceExport),
      });
      await expect
        .poll(() => worker.seenBy(`${name}.wires.svc.clusterset.local`))
        .toBe(globalOf(worker));
    }
    expect(await worker.sh('dig +short headless.wires.svc.clusterset.local')).toBe(globalOf(twin));
    expect(await worker.sh(`socat -T10 -u TCP:${globalOf(twin)}:${PORTS.bulk} - | wc -c`)).toBe(
      `${BULK_BYTES}`,
    );
    await mesh.untilWarm([east]);
    expect(await worker.during(globalOf(twin), () => mesh.drain(east))).toMatchObject({
      udp: true,
      tcp: true,
    });
  });

  describe('with Globalnet on the VXLAN cable', () => {
    beforeAll(() =>
      mesh.replaceSet({ clusters: ['east', 'west'], globalnet: true, cable: 'vxlan' }),
    );
    describeGrants('grants', shared, () => testGlobalnetGrant(shared));
    testRelay(shared);
  });
}
