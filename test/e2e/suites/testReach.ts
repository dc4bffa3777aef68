import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { beforeAll, describe, expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { captureWhile } from '../mesh/captureWhile';
import { hideBehindNat, publicAddressOf } from '../mesh/faults';
import { BULK_BYTES, FLOWING, PORTS } from '../mesh/TestPod';

const CABLE_PORTS = { wireguard: 51840, ipsec: 4500 };

const gatewaysOf = cluster => cluster.nodes.filter(node => node.gateway);
const connectionOf = async (mesh, cluster, to) =>
  (await mesh.status(cluster)).connections?.find(each => each.cluster === to.name);

/** As a cloud's controller would. The lab's kubelets know of no cloud, and put their own addresses back. */
const giveExternalIp = (cluster, node, address) =>
  cluster.kubectl([
    ...['patch', 'node', node.name, '--subresource=status', '--type=json', '-p'],
    JSON.stringify([
      { op: 'add', path: '/status/addresses/-', value: { type: 'ExternalIP', address } },
    ]),
  ]);

/** What the stand-ins for a cloud put in front of a node. */
const addressOf = node => node.address.replace(/\d+$/, host => Number(host) + 150);

const leaveCloud = (cluster, node) =>
  cluster.exec(node.name, [
    ...['sh', '-ec'],
    `nft delete table ip cloud; ip address delete ${addressOf(node)}/32 dev eth0`,
  ]);

/** Gateways behind NAT and load balancers, in a set of `east` and `west` on that cable. */
export function testReach(shared, cable) {
  const port = CABLE_PORTS[cable];
  let demo, mesh, east, west, worker, server;

  beforeAll(() => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    [worker, server] = ['east-worker-1', 'west-gateway-1'].map(mesh.podOn);
  });

  const annotate = cluster =>
    Promise.all(
      gatewaysOf(cluster).map(node =>
        cluster.kubectl([
          'annotate',
          'node',
          node.name,
          `atoll.dev/public-address=${publicAddressOf(node)}`,
        ]),
      ),
    );
  const unannotate = cluster =>
    cluster.kubectl(['annotate', 'nodes', '--all', 'atoll.dev/public-address-']);
  const toWest = () => connectionOf(mesh, east, west);
  async function untilConnectedThroughCloud() {
    const outside = gatewaysOf(west).map(node => `${addressOf(node)}:${port}`);
    await expect
      .poll(toWest)
      .toMatchObject({ state: 'Connected', endpoint: expect.toBeOneOf(outside) });
  }
  const setMesh = async (cluster, settings) => {
    const { metadata, spec } = await mesh.hub.get(clusterKind, { name: cluster.name });
    await mesh.hub.apply(clusterKind, { metadata, spec: { ...spec, mesh: settings } });
  };

  test('one side behind NAT works, both are reported, a load balancer helps, and the private address wins again', async () => {
    await Promise.all([east, west].map(annotate));
    const exposeWest = await hideBehindNat(west);
    await expect
      .poll(toWest)
      .toMatchObject({ state: 'Connected', endpoint: expect.stringMatching(/\.2\d\d:4\d{4}$/) });
    await expect.poll(() => worker.seenBy(server.ip)).toBe(worker.ip);
    const exposeEast = await hideBehindNat(east);
    await expect
      .poll(() => demo.atollctl('admin', ['get', 'clusterset', 'lab', '-oyaml']))
      .toMatch(/both\s+gateways\s+are\s+behind\s+NAT/);
    await unannotate(west);

    // A stand-in for the cloud: it gives each Service an address, which leads to the node port.
    await setMesh(west, { loadBalancer: { annotations: { 'example.com/scheme': '{{ a }} "b"' } } });
    const services = async () =>
      JSON.parse(
        await west.kubectl(
          'get services -natoll-mesh -lapp.kubernetes.io/component=load-balancer -ojson'.split(' '),
        ),
      ).items;
    await expect.poll(services).toHaveLength(2);
    expect(await demo.atollctl('admin', ['diagnose']).catch(error => error.stdout)).toMatch(
      /west: load balancers +warning +No address yet for west-gateway-\d, west-gateway-\d/,
    );
    for (const { metadata, spec } of await services()) {
      expect(metadata.annotations['example.com/scheme']).toBe('{{ a }} "b"');
      const node = west.node(metadata.annotations['atoll.dev/node']);
      const [ip, [{ nodePort }]] = [addressOf(node), spec.ports];
      const rewrite = `table ip cloud {
        chain in { type filter hook prerouting priority -350; ip daddr ${ip} udp dport ${port} ip daddr set ${node.address} udp dport set ${nodePort} udp checksum set 0; }
        chain out { type filter hook postrouting priority 350; udp sport ${nodePort} ip saddr set ${ip} udp sport set ${port}; }; }`;
      await west.exec(node.name, ['nft', rewrite]);
      await west.exec(node.name, [
        'ip',
        'address',
        'add',
        `${ip}/32`,
        'dev',
        'eth0',
        'label',
        'eth0:lb',
      ]);
      // Some clouds give a name instead. The kubelet's hosts files stand in for their DNS.
      const hostname = `${node.name}.lb.example.com`;
      const addName = `for file in /var/lib/kubelet/pods/*/etc-hosts; do echo ${ip} ${hostname} >>$file; done`;
      await west.exec(node.name, ['sh', '-ec', addName]);
      const ingress = node === gatewaysOf(west)[0] ? { hostname } : { ip, ipMode: 'Proxy' };
      const status = JSON.stringify({ status: { loadBalancer: { ingress: [ingress] } } });
      await west.kubectl([
        'patch',
        'service',
        metadata.name,
        '-natoll-mesh',
        '--subresource=status',
        '-p',
        status,
      ]);
    }
    await untilConnectedThroughCloud();
    await mesh.untilWarm();
    expect(await worker.during(server.ip, () => mesh.drain(west))).toMatchObject(FLOWING);

    await Promise.all([exposeEast(), exposeWest()]);
    // The standbys' tunnels move too, and none goes back.
    const isDirectFor10s = async node => {
      // IKE's messages begin with zeros. They may go on for minutes, to end a session that was replaced.
      const watch = `timeout 10 tcpdump -qni eth0 --immediate-mode -c1 'host ${addressOf(node)} and udp[8:4] != 0'`;
      return (await west.exec(node.name, ['sh', '-c', `${watch}; echo $?`])).endsWith('124');
    };
    await expect
      .poll(() => Promise.all(gatewaysOf(west).map(isDirectFor10s)), { timeout: 120_000 })
      .toEqual([true, true]);
    await expect
      .poll(toWest)
      .toMatchObject({ state: 'Connected', endpoint: expect.stringMatching(`\\.\\d\\d:${port}$`) });
    const classes = async () => (await services()).map(each => each.spec.loadBalancerClass);
    for (const className of ['example.com/other', undefined]) {
      await setMesh(west, { loadBalancer: { className } });
      await expect.poll(classes).toEqual([className, className]);
    }
    await setMesh(west, undefined);
    await expect.poll(services).toEqual([]);
    await unannotate(east);
    const records = () =>
      demo.lab.cluster('global').kubectl(['get', 'meshgateways', '-A', '-ojson']);
    await expect.poll(records).not.toContain('publicAddress');
    for (const node of gatewaysOf(west)) await leaveCloud(west, node);
    await mesh.untilWarm();
  });

  if (cable === 'wireguard') {
    test("traffic goes by a node's ExternalIP, with no annotation", async () => {
      const onGateways = act => Promise.all(gatewaysOf(west).map(act));
      const signalKubelets = signal =>
        onGateways(node => west.exec(node.name, ['pkill', signal, '--exact', 'kubelet']));
      // This comes first, or east would learn the address from west's own packets.
      const exposeEast = await hideBehindNat(east);
      // A stand-in for the cloud: the node is in reach only by an address that it does not know.
      await onGateways(node => {
        const [inner, outer] = [node.address, addressOf(node)];
        const script = `ip address add ${outer}/32 dev eth0 label eth0:ext; nft 'table ip cloud {
          chain in { type filter hook prerouting priority -350; ip daddr ${inner} udp dport ${port} drop; ip daddr ${outer} udp dport ${port} ip daddr set ${inner}; }
          chain out { type filter hook postrouting priority 350; udp sport ${port} ip saddr set ${outer}; }; }'`;
        return west.exec(node.name, ['sh', '-ec', script]);
      });
      await expect.poll(async () => (await toWest()).state).not.toBe('Connected');

      await signalKubelets('-STOP');
      try {
        await onGateways(node => giveExternalIp(west, node, addressOf(node)));
        await untilConnectedThroughCloud();
        await expect.poll(() => worker.seenBy(server.ip)).toBe(worker.ip);
      } finally {
        await signalKubelets('-CONT');
        await Promise.all([exposeEast(), onGateways(node => leaveCloud(west, node))]);
      }
      await mesh.untilWarm();
    });
  }
}

/** It replaces the set with one of `east`, `west` and `edge`. */
export function testRelay(shared) {
  let demo, mesh, east, west, worker, server, expose;

  beforeAll(async () => {
    ({ demo, mesh } = shared);
    ({ east, west } = mesh);
    [worker, server] = ['east-worker-1', 'west-gateway-1'].map(mesh.podOn);
  });

  describe('two members behind NAT', () => {
    const toWest = () => connectionOf(mesh, east, west);
    const transfer = ip => worker.sh(`socat -T10 -u TCP:${ip}:${PORTS.bulk} - | wc -c`);
    let ip;

    test('talk through a third, which sees only ciphertext', async () => {
      await mesh.changeSet({
        clusters: ['east', 'west', 'edge'],
        network: 'flat',
        cable: 'wireguard',
      });
      await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
      ip = await mesh.addressOf(server);
      expose = await Promise.all([east, west].map(hideBehindNat));
      await expect.poll(toWest).toMatchObject({ state: 'Connected', relay: 'edge', mtu: 1340 });
      await untilReady(mesh.hub, clusterSetKind, { name: 'lab' });
      await expectSealed('atoll-wg');
      expect(await transfer(ip)).toBe(`${BULK_BYTES}`);

      expect(await demo.atollctl('admin', ['describe', 'cluster', 'east'])).toMatch(
        /west +Connected through edge/,
      );
      const page = await shared.browser.signIn('admin');
      await page.goto('/catalog/default/resource/east/atoll');
      await page.getByText(/^Connected through edge/).waitFor();
      await page.close();
    });

    test('change to IPsec there, under traffic', async () => {
      const seen = await worker.during(ip, async () => {
        await mesh.changeSet({ cable: 'ipsec' });
        await mesh.untilOnCable('ipsec');
        await expect.poll(toWest).toMatchObject({ state: 'Connected', relay: 'edge', mtu: 1200 });
      });
      expect(seen).toMatchObject(FLOWING);
      await expectSealed('atoll-ipsec');
    });

    test('and go direct when one of them can be reached', async () => {
      const seen = await worker.during(ip, async () => {
        await expose.pop()();
        await expect.poll(toWest).toEqual(expect.not.objectContaining({ relay: 'edge' }));
        await expect.poll(toWest).toMatchObject({ state: 'Connected', mtu: 1350 });
      });
      expect(seen).toMatchObject(FLOWING);
      await expose.pop()();
    });

    /** Of all that the relay itself has decrypted. */
    async function expectSealed(device) {
      const relay = demo.lab.cluster('edge').node('edge-gateway-1');
      const send = `yes SECRET | head -c 100000 | socat -t10 - TCP:${ip}:${PORTS.echo} | grep -c SECRET`;
      const seen = await captureWhile(
        { enter: command => relay.enter(command), device },
        'ip',
        async () => expect(Number(await worker.sh(send))).toBeGreaterThan(14_000),
      );
      expect(seen.length).toBeGreaterThan(100_000);
      expect(seen).not.toContain('SECRET');
    }
  });
}
