import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { captureWhile, leaving, switchOf } from '../mesh/captureWhile';
import { NAME } from '../mesh/openMesh';
import { makeNewerSet } from '../mesh/makeNewerSet';
import { BULK_BYTES, PORTS, TestPod } from '../mesh/TestPod';

export function testConnectivity(shared) {
  let demo, mesh, east, west, worker;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    worker = mesh.podOn('east-worker-1');
  });

  const connection = async cluster => (await mesh.tunnels(cluster)).connections[0];
  const onNode = (cluster, node, script) => cluster.exec(node, ['sh', '-ec', script]);

  test('every pod reaches every remote pod over TCP, UDP and ICMP, under its own address', async () => {
    await Promise.all(
      mesh.pods.map(async from => {
        for (const to of mesh.pods.filter(each => each.cluster !== from.cluster)) {
          // The gateways are up by now, but a worker's route agent may not have its routes yet.
          await expect
            .poll(() => Promise.all([from.seenBy(to.ip), from.seenBy(to.ip, 'UDP')]))
            .toEqual([from.ip, from.ip]);
          await from.sh(`ping -c1 -W5 ${to.ip}`);
        }
      }),
    );
  });

  test('pods and host-network processes reach a remote Service IP and the ClusterSet IP', async () => {
    const serviceIp = await west.kubectl(
      'get service echo -nwires -ojsonpath={.spec.clusterIP}'.split(' '),
    );
    await expect.poll(() => worker.seenBy(NAME)).toBe(worker.ip);
    const clusterSetIp = await worker.sh(`dig +short ${NAME}`);
    const hosts = await Promise.all(
      east.nodes.map(node =>
        TestPod.start(east, node.name, { namespace: 'default', hostNetwork: true }),
      ),
    );
    await Promise.all(
      [worker, ...hosts].flatMap(from =>
        [serviceIp, clusterSetIp, mesh.podOn('west-gateway-2').ip].flatMap(to =>
          ['TCP', 'UDP'].map(protocol =>
            expect
              .poll(() => from.seenBy(to, protocol))
              .toBe(
                from === worker ? worker.ip : east.node(from.node).podCidr.replace(/0\/\d+/, '1'),
              ),
          ),
        ),
      ),
    );
  });

  test('the underlay carries no plaintext', async () => {
    const wire = await captureWhile(switchOf(demo.lab), leaving(east), () =>
      worker.sh(`yes SECRET | head -c 100000 | socat - TCP:${NAME}:${PORTS.echo} | grep -c SECRET`),
    );
    expect(wire.length).toBeGreaterThan(100_000);
    expect(wire).not.toContain('SECRET');
  });

  test('the hub, the metrics and the portal show the connection', async () => {
    await expect
      .poll(() => connection(east))
      .toMatchObject({
        cluster: 'west',
        state: 'Connected',
        gateway: await mesh.active(west),
        roundTripMs: expect.any(Number),
        lossPercent: expect.any(Number),
        mtu: 1420,
        receivedBytes: expect.toSatisfy(bytes => bytes > 100_000),
        lastHandshake: expect.any(String),
      });
    expect(await demo.atollctl('admin', ['describe', 'cluster', 'east'])).toMatch(
      /^Tunnels:\n.*\n +west +Connected +[\d.]+ ms +[\d.]+% +[\d.]+ MB +[\d.]+ MB +\d/m,
    );
    const metrics = await mesh.metrics(east, await mesh.active(east));
    expect(metrics).toContain('atoll_gateway_active 1');
    expect(metrics).toMatch(/^atoll_connection_sent_bytes_total\{remote_cluster="west"\} \d{6,}$/m);
    const page = await shared.browser.signIn('admin');
    await page.goto('/catalog/default/resource/east/atoll');
    await page
      .getByRole('row', { name: 'west' })
      .getByText(/^Connected, [\d.]+ ms/)
      .waitFor();
    await page.close();
  });

  test('a node takes VXLAN from no pod and no other cluster', async () => {
    const target = east.node('east-gateway-1');
    const dropped = (node, chain) => onNode(east, node, `nft list chain ip atoll-routes ${chain}`);
    const send = `echo | socat -u - UDP:${target.address}:4800`;
    await Promise.all([worker.sh(send), mesh.podOn('west-gateway-1').sh(send)]);
    await expect.poll(() => dropped(worker.node, 'forwarded')).toContain('packets 1 ');
    await expect.poll(() => dropped(target.name, 'overlay-from-nodes')).toContain('packets 1 ');
  });

  test('kernel state that someone destroys is repaired, unless the node is paused', async () => {
    const destroy =
      'ip link delete atoll-vx; nft delete table ip atoll-routes; ip rule delete table 4801';
    const gateway = await mesh.active(west);
    const hasOverlay = (cluster, node) =>
      onNode(cluster, node, 'ip link show type vxlan; nft list tables');
    await east.kubectl([
      'annotate',
      'node',
      worker.node,
      'atoll.dev/paused-until=2999-01-01T00:00:00Z',
    ]);
    await onNode(
      west,
      gateway,
      `${destroy}; nft delete table ip atoll-gateway; ip link delete atoll-wg`,
    );
    await onNode(east, worker.node, destroy);

    const [sibling, remote] = [mesh.podOn('east-gateway-1'), mesh.podOn(gateway)];
    await expect.poll(() => sibling.seenBy(remote.ip)).toBe(sibling.ip);
    await mesh.untilWarm();
    // A second repair elsewhere shows that the paused node has let a whole round pass.
    await onNode(west, gateway, 'ip link delete atoll-vx');
    await expect.poll(() => hasOverlay(west, gateway)).toContain('atoll-vx');
    expect(await hasOverlay(east, worker.node)).not.toContain('atoll');
    await east.kubectl(['annotate', 'node', worker.node, 'atoll.dev/paused-until-']);
    await expect.poll(() => worker.seenBy(remote.ip)).toBe(worker.ip);
  });

  test('the agents work on a node where a newer nft has made a set', async () => {
    const inAgent = async (...command) => {
      const pod = await east.kubectl([
        ...['get', 'pods', '-natoll-mesh', '-oname'],
        `--field-selector=spec.nodeName=${worker.node}`,
      ]);
      const [name] = /^.*route-agent.*$/m.exec(pod);
      return east.kubectl(['exec', '-natoll-mesh', name, '--', ...command]);
    };
    await makeNewerSet(east, worker.node, 'newer');
    onTestFinished(() => inAgent('nft', 'delete table ip newer'));
    // Debian's nft, as it is, ends with a segmentation fault.
    await expect(inAgent('env', 'LD_PRELOAD=', 'nft', 'list ruleset')).rejects.toThrow('139');

    await inAgent('nft', 'delete table ip atoll-routes');
    await expect.poll(() => inAgent('nft', 'list ruleset')).toContain('table ip atoll-routes');
  });

  test('50 MB get through an underlay that silently drops what is over 1,400 bytes', async () => {
    // The nodes' own network stays whole, so only the tunnel's packets are limited.
    const narrow = `nft add table ip narrow; nft add chain ip narrow in '{ type filter hook prerouting priority -450; }'; nft add rule ip narrow in udp dport 51840 ip length '>' 1400 drop`;
    const everywhere = script =>
      Promise.all(
        [east, west].flatMap(cluster =>
          mesh.gatewaysOf(cluster).map(node => onNode(cluster, node, script)),
        ),
      );
    await everywhere(narrow);
    onTestFinished(() => everywhere('nft delete table ip narrow'));
    // WireGuard pads to 16 bytes and adds 60, so 1,340 just fails to fit.
    await expect.poll(async () => (await connection(east)).mtu).toBe(1320);
    expect(await worker.sh(`socat -T10 -u TCP:${NAME}:${PORTS.bulk} - | wc -c`)).toBe(
      `${BULK_BYTES}`,
    );
  });

  test('gateways make new keys when asked, and no private key leaves them', async () => {
    const keys = kind =>
      Promise.all(
        [east, west].flatMap(cluster =>
          mesh
            .gatewaysOf(cluster)
            .map(node =>
              onNode(
                cluster,
                node,
                kind === 'private'
                  ? 'cat /var/lib/atoll/wireguard.key'
                  : 'wg pubkey < /var/lib/atoll/wireguard.key',
              ),
            ),
        ),
      );
    const records = () => demo.lab.cluster('global').kubectl(['get', 'atoll', '-A', '-ojson']);
    const old = await keys('public');
    const seen = await worker.during(mesh.podOn('west-gateway-1').ip, async () => {
      await demo.atollctl('admin', ['rotate', '--keys', 'lab']);
      await expect.poll(records).toSatisfy(text => old.every(key => !text.includes(key)));
      await mesh.untilWarm();
    });
    expect(seen).toMatchObject({ udp: true, tcp: true });
    await expect
      .poll(() => demo.atollctl('admin', ['diagnose']).catch(error => error.message))
      .toMatch(/east: nodes +passed[^]*west: nodes +passed/);
    const shown =
      (await records()) +
      (await east.kubectl(
        'logs -natoll-mesh -lapp.kubernetes.io/name=atoll-mesh --tail=-1'.split(' '),
      ));
    expect((await keys('public')).filter(key => shown.includes(key))).toHaveLength(4);
    expect((await keys('private')).filter(key => shown.includes(key))).toEqual([]);
  });

  test('diagnose names the first broken step, through the hub and from kubeconfigs', async () => {
    const kubeconfig = ['--kubeconfig', demo.lab.kubeconfigPath, '--context', 'global,east,west'];
    const diagnose = (...args) =>
      demo.atollctl('admin', ['diagnose', ...args]).catch(error => error.message);
    await expect
      .poll(() => diagnose(...kubeconfig))
      .toMatch(/^(?![^]*failed)[^]*west: CNI and kube-proxy +passed +bridge, nftables/);
    expect(await diagnose('--service', NAME, '--from', 'east')).toMatch(
      /^(?![^]*failed)[^]*east: DNS wiring +passed/,
    );
    await west.kubectl('create service clusterip lonely --tcp=80 -nwires'.split(' '));
    expect(await diagnose('--service', 'lonely.wires', '--from', 'east', ...kubeconfig)).toContain(
      'west: endpoints: No pod behind the Service is ready. Check its selector',
    );
    await west.kubectl('set selector service lonely app=echo -nwires'.split(' '));
    await expect
      .poll(() => diagnose('--service', 'wires/lonely', '--from', 'east'))
      .toContain('west: grant: No grant covers it');
    await expect(demo.atollctl('owner', ['diagnose'])).rejects.toThrow('Only platform admins');
  });

  test('verify measures both directions, and leaves no pod', async () => {
    const output = await demo.atollctl('admin', [
      'verify',
      '--kubeconfig',
      demo.lab.kubeconfigPath,
      '--context',
      'east,west',
    ]);
    expect(output.match(/(east +west|west +east) +reached +[\d.]+ ms +\d+ Mbit\/s/g)).toHaveLength(
      2,
    );
    await expect.poll(() => east.kubectl(['get', 'pods', '-natoll-mesh'])).not.toContain('verify');
  });
}
