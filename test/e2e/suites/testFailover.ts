import { beforeAll, expect, test } from 'vitest';
import { exportService } from '../demo/exportService';
import { echoService } from '../mesh/openMesh';
import { FLOWING } from '../mesh/TestPod';

export function testFailover(shared) {
  let demo, mesh, east, west, worker;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    worker = mesh.podOn('east-worker-1');
  });

  const nextHop = async () =>
    /via (\S+)/.exec(await east.exec(worker.node, ['ip', 'route', 'show', 'table', '4801']))[1];

  test('new agents take over keys, routes and the term, and no packet is lost', async () => {
    const state = () =>
      Promise.all([
        east.kubectl(
          'get lease atoll-gateway -natoll-mesh -ojsonpath={.spec.leaseTransitions}'.split(' '),
        ),
        east.exec('east-gateway-1', ['cat', '/var/lib/atoll/wireguard.key']),
      ]);
    const before = await state();
    const seen = await worker.during((await mesh.farPod()).ip, () =>
      Promise.all(['gateway', 'route-agent'].map(component => mesh.restart(east, component))),
    );
    expect(seen).toMatchObject({ ...FLOWING, lost: 0 });
    expect(await state()).toEqual(before);
  });

  test('a connection through the ClusterSet IP outlives a drain on each side, and a quick way back', async () => {
    const clusterSetIp = await worker.sh('dig +short echo.wires.svc.clusterset.local');
    const seen = await worker.during(clusterSetIp, async () => {
      for (const cluster of [east, west, east]) await mesh.drain(cluster);
    });
    expect(seen).toMatchObject(FLOWING);
    await expect
      .poll(async () => (await mesh.status(west)).activeGateway)
      .toBe(await mesh.active(west));
  });

  test('a power cut with the broker and the local API server down moves the traffic, and it stays moved', async () => {
    const global = demo.lab.cluster('global');
    const [active, standby] = [await mesh.active(east), await mesh.standby(east)];
    const target = (await mesh.farPod()).ip;
    const seen = await worker.during(target, async () => {
      await Promise.all([global.stopApi(), east.stopApi()]);
      await east.stopNode(active);
    });
    await Promise.all([global.startApi(), east.startApi()]);
    expect(seen).toMatchObject(FLOWING);
    await expect.poll(async () => (await mesh.status(east)).activeGateway).toBe(standby);

    const afterwards = await worker.during(target, async () => {
      await east.startNode(active);
      await mesh.untilWarm();
    });
    expect(afterwards).toMatchObject({ ...FLOWING, lost: 0 });
    expect(await nextHop()).toBe(east.node(standby).address);
    await mesh.podOn(active).untilReady();
  });

  test('a gateway that was cut off from its cluster stands by when it is back', async () => {
    const [active, standby] = [await mesh.active(east), await mesh.standby(east)];
    const cut = `nft 'table ip cut { chain in { type filter hook prerouting priority -450; iifname eth0 drop; }; chain out { type filter hook postrouting priority 450; oifname eth0 drop; }; }'`;
    const seen = await worker.during((await mesh.farPod()).ip, async () => {
      await east.exec(active, ['sh', '-c', cut]);
      await expect.poll(() => mesh.active(east)).toBe(standby);
      await east.exec(active, ['nft', 'delete', 'table', 'ip', 'cut']);
      await expect.poll(() => mesh.metrics(east, active)).toContain('atoll_gateway_active 0');
    });
    expect(seen).toMatchObject(FLOWING);
    expect([await mesh.active(east), await nextHop()]).toEqual([
      standby,
      east.node(standby).address,
    ]);
  });

  test("a dead exporter's endpoints leave, and a client that cached the name goes on", async () => {
    for (const cluster of [east, west])
      await cluster.kubectl(['apply', '-f-'], { input: echoService('both') });
    await exportService(demo, 'wires', {
      namespace: 'wires',
      service: 'both',
      clusters: ['east', 'west'],
    });
    const labels =
      'multicluster.kubernetes.io/source-cluster=west,multicluster.kubernetes.io/service-name=both';
    const fromWest = () =>
      east.kubectl([
        'get',
        'endpointslices',
        '-nwires',
        `-l${labels}`,
        '-ojsonpath={..addresses[*]}',
      ]);
    await expect.poll(fromWest).not.toBe('');
    await expect
      .poll(() => worker.sh('dig +short both.wires.svc.clusterset.local'))
      .toMatch(/^10\./);
    const cached = await worker.sh('dig +short both.wires.svc.clusterset.local');

    const page = await shared.browser.signIn('admin');
    await page.goto('/atoll/network');
    const edge = state => page.getByRole('img', { name: `east to west: ${state}` }).waitFor();
    await edge('Connected');

    await west.partition();
    try {
      await expect.poll(fromWest).toBe('');
      await edge('Down');
      const calls = `for n in $(seq 30); do socat -u TCP:${cached}:7000,connect-timeout=1 -; done | wc -l`;
      await expect.poll(() => worker.sh(calls)).toBe('30');
    } finally {
      await west.heal();
    }
    await expect.poll(fromWest).not.toBe('');
    await edge('Connected');
    await page.close();
    await demo.atollctl('owner', ['revoke', 'both', '-p', 'wires']);
    await mesh.untilWarm();
  });

  test('a node that is a gateway no more is cleaned, and can become one again', async () => {
    const active = await mesh.active(east);
    const records = () => demo.lab.cluster('global').kubectl(['get', 'meshgateways', '-A']);
    const traces = () =>
      east.exec(active, ['sh', '-c', 'ip link; ip rule; nft list tables; ls /var/lib/atoll']);
    const seen = await worker.during((await mesh.farPod()).ip, async () => {
      await east.kubectl(['label', 'node', active, 'atoll.dev/gateway-']);
      await expect.poll(traces).not.toMatch(/atoll-wg:|atoll-gateway|4802|wireguard\.key/);
      await expect.poll(records).not.toContain(active);
      await east.kubectl(['label', 'node', active, 'atoll.dev/gateway=true']);
      await mesh.untilWarm();
    });
    expect(seen).toMatchObject(FLOWING);
  });
}
