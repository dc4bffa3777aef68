import { once } from 'node:events';
import { createServer } from 'node:net';
import { brokerTypes, parseRecords } from '@atoll/broker';
import {
  afterAll,
  beforeAll,
  describe,
  expect,
  onTestFailed,
  onTestFinished,
  beforeEach,
  test,
} from 'vitest';
import { Call } from './Call';
import { UPLINK } from './Guest';
import { openGuestMesh } from './openGuestMesh';

const BULK_BYTES = 2_000_000;

let mesh, gateways, routers;

/** Like `expect.poll`, by the guest's clock. */
const eventually = read => ({
  toEqual: value => mesh.guest.until(async () => expect(await read()).toEqual(value)),
  toContain: part => mesh.guest.until(async () => expect(await read()).toContain(part)),
});
const agentsOf = node => [...(node.gateway ? ['tunnel-device', 'gateway'] : []), 'route-agent'];
const nodeNamed = name => mesh.nodes.find(each => each.name === name);
const onAll = (places, action) => Promise.all(places.map(action));
const figures = name => onAll(gateways, node => node.metric(name));
const forEveryGateway = value => gateways.map(() => value);

async function records() {
  const { admin, namespace } = mesh.broker;
  const { items } = await admin.list(brokerTypes.gateway, { namespace });
  return parseRecords(brokerTypes.gateway, items);
}

/** Every gateway, standbys too, has shaken hands with every remote one under its published key. */
async function untilMeshed() {
  const peersOf = async node => {
    const rows = (await node.run('wg show atoll-wg latest-handshakes')).split('\n');
    return rows.map(row => row.split('\t')).flatMap(([key, at]) => (Number(at) ? key : []));
  };
  const published = await records();
  for (const node of gateways) {
    const remote = published.filter(each => each.cluster !== node.cluster.name);
    const keys = remote.map(each => each.publicKey).sort();
    await eventually(async () => (await peersOf(node)).sort()).toEqual(keys);
  }
  await eventually(() => figures('atoll_connection_up')).toEqual(forEveryGateway(1));
}

beforeAll(async () => {
  mesh = await openGuestMesh();
  gateways = mesh.nodes.filter(each => each.gateway);
  routers = ['east-gateway-1', 'west-gateway-1'].map(name => nodeNamed(name).router);
  console.log(`The guest runs Linux ${await mesh.guest.run('uname -r')}`);
  for (const node of mesh.nodes) for (const agent of agentsOf(node)) await node.startAgent(agent);
  await Call.serve(mesh.server);
  try {
    for (const node of mesh.nodes) {
      for (const port of node.gateway ? [4801, 4802] : [4802]) {
        await mesh.guest.until(() =>
          node.run(`/busybox wget -q -O - http://127.0.0.1:${port}/readyz`),
        );
      }
    }
    await untilMeshed();
  } catch (error) {
    await printLogs();
    throw error;
  }
});
beforeEach(() => onTestFailed(printLogs));
afterAll(() => mesh?.close());

async function printLogs() {
  console.log(await mesh.guest.run('tail --lines=15 /tmp/*.log'));
}

test('the guest reaches no port of the host but those of the API servers', async () => {
  const other = createServer(socket => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const dial = (host, port) =>
    mesh.guest.run(`socat -u /dev/null TCP4:${host}:${port},connect-timeout=1`);

  await dial(UPLINK.forwards, new URL(gateways[0].cluster.server).port);
  for (const host of [UPLINK.router, UPLINK.forwards]) {
    await expect(dial(host, other.address().port)).rejects.toThrow(/refused|timed out/);
  }
});

test("the tunnel device is the kernel's, and comes back when it is deleted", async () => {
  const linkOf = async node =>
    JSON.parse(await node.run('ip -json -details link show atoll-wg'))[0];
  for (const node of gateways) expect((await linkOf(node)).linkinfo.info_kind).toBe('wireguard');

  const node = nodeNamed('west-gateway-1');
  await node.run('ip link delete atoll-wg');
  await eventually(async () => (await linkOf(node)).linkinfo.info_kind).toEqual('wireguard');
  await untilMeshed();
});

test("a pod calls another cluster's under its own address", async () => {
  const call = await Call.open(mesh.client, mesh.server);
  expect(call.seenAs).toBe(mesh.client.address);
  await call.echo('hello');
});

describe('the MTU', () => {
  const transfer = () => Call.transfer(mesh.client, mesh.server, BULK_BYTES);
  const fragmentsMade = () =>
    onAll(routers, async router => {
      const counters = await router.run('nstat --ignore --noupdate --zeros --json IpFragCreates');
      return JSON.parse(counters).kernel.IpFragCreates;
    });
  /** For the rest of this test. */
  async function changeRouters(script, undo) {
    onTestFinished(() => onAll(routers, router => router.run(undo)));
    await onAll(routers, router => router.run(script));
  }
  const dropOnWan = match =>
    changeRouters(
      `nft 'table ip path { chain in { type filter hook prerouting priority raw; iifname wan ${match} drop; }; }'`,
      'nft delete table ip path',
    );
  const narrowWan = mtu => changeRouters(`ip link set wan mtu ${mtu}`, 'ip link set wan mtu 1500');

  /** The routes follow the figure a moment later. They have an MTU only if the device's is more. */
  async function untilMtu(mtu) {
    await eventually(() => figures('atoll_connection_mtu_bytes')).toEqual(forEveryGateway(mtu));
    const routed = async node => {
      const limits = await node.run('ip route show table 4802; ip link show atoll-wg');
      return Number(/mtu (\d+)/.exec(limits)[1]);
    };
    await eventually(() => onAll(gateways, routed)).toEqual(forEveryGateway(mtu));
  }

  beforeEach(() => untilMtu(1420));

  // WireGuard pads to 16 bytes and adds 60, so 1320 is the largest probe that fits into 1400.
  test('shrinks on a path that silently drops large packets', async () => {
    await dropOnWan('ip length gt 1400');
    await untilMtu(1320);
    await transfer();
  });

  test('stays where a router fragments, since the kernel lets it', async () => {
    await narrowWan(1400);
    const before = await fragmentsMade();
    await transfer();
    const after = await fragmentsMade();
    // Each full segment becomes two. The probes alone make a few a second.
    for (const index of routers.keys()) {
      expect(after[index] - before[index]).toBeGreaterThan(BULK_BYTES / 1420);
    }
    expect(await figures('atoll_connection_mtu_bytes')).toEqual(forEveryGateway(1420));
  });

  test('shrinks where a router fragments and the next drops fragments', async () => {
    await narrowWan(1400);
    await dropOnWan('ip frag-off and 0x3fff != 0');
    await untilMtu(1320);
    await transfer();
  });

  test('of nodes with jumbo frames fits a path of 1500 bytes', async () => {
    const machines = [...mesh.nodes, mesh.client, mesh.server];
    const setMtu = mtu => onAll(machines, each => each.run(`ip link set eth0 mtu ${mtu}`));
    const deviceMtus = () =>
      onAll(gateways, node => node.run('cat /sys/class/net/atoll-wg/mtu').then(Number));
    onTestFinished(() => setMtu(1500));
    // Coming from less, the figure shows when the agents have seen the change.
    await setMtu(1400);
    await untilMtu(1320);
    await setMtu(9001);
    await mesh.guest.until(async () => expect(await deviceMtus()).not.toContain(1320));
    expect(await deviceMtus()).toEqual(forEveryGateway(1420));
    await untilMtu(1420);

    const before = await fragmentsMade();
    await transfer();
    expect(await fragmentsMade()).toEqual(before);
  });
});

test('all gateways make new keys, and an open connection goes on', async () => {
  const call = await Call.open(mesh.client, mesh.server);
  const keysInUse = () => onAll(gateways, node => node.run('wg show atoll-wg public-key'));
  const publishedKeys = async () => (await records()).map(each => each.publicKey).sort();
  const oldKeys = await keysInUse();

  await changePolicy({ keyRevision: '2' });

  await eventually(async () => (await keysInUse()).filter(key => oldKeys.includes(key))).toEqual(
    [],
  );
  await eventually(publishedKeys).toEqual((await keysInUse()).sort());
  await untilMeshed();
  await call.echo('after the rotation');
});

async function changePolicy(change) {
  const { admin, namespace } = mesh.broker;
  const { spec } = await admin.get(brokerTypes.policy, { namespace, name: 'policy' });
  await mesh.broker.write(brokerTypes.policy, 'policy', { ...spec, ...change });
}

async function untilOnCable(cable) {
  const cables = async () => (await records()).map(each => each.cables);
  await eventually(cables).toEqual(forEveryGateway([cable]));
  await eventually(() => figures('atoll_connection_up')).toEqual(forEveryGateway(1));
}

describe("the kernel's ESP", () => {
  const east = () => gateways.filter(each => each.cluster.name === 'east');
  /** Counts what goes to `west` outside the cables, and all that has an address from inside them. */
  const WATCH = `nft 'table ip watch { chain out { type filter hook postrouting priority 0; oifname wan udp sport != { 4500, 51840 } counter; oifname wan meta l4proto tcp counter; }; chain in { type filter hook prerouting priority -400; ip daddr { 241.0.0.0/8, 10.12.0.0/16 } counter; }; }'`;
  const leaks = async () => (await routers[0].run('nft list table ip watch')).match(/packets \d+/g);
  const NO_LEAKS = ['packets 0', 'packets 0', 'packets 0'];
  let call;

  test('takes over from WireGuard under an open connection', async () => {
    await routers[0].run(WATCH);
    call = await Call.open(mesh.client, mesh.server);
    await changePolicy({ cable: 'ipsec' });
    await untilOnCable('ipsec');
    await call.echo('on IPsec');
    for (const node of gateways) {
      expect(await node.run('ip xfrm state list nokeys')).toMatch(
        /rfc4106\(gcm\(aes\)\)[^]*espinudp/,
      );
      expect(await node.run('ip link')).not.toMatch(/ipsec0|atoll-wg/);
    }
    await eventually(() => figures('atoll_connection_mtu_bytes')).toEqual(forEveryGateway(1350));
    await Call.transfer(mesh.client, mesh.server, BULK_BYTES);
    expect(await leaks()).toEqual(NO_LEAKS);
  });

  const signalling = (name, signal) =>
    `for pid in $(ip netns pids $NODE); do if grep -q '^${name}$' /proc/$pid/comm; then kill -${signal} $pid; fi; done`;

  test('sends nothing in clear without its daemon, policies and filter, and comes back', async () => {
    const onEast = script => onAll(east(), node => node.run(`NODE=${node.name}; ${script}`));
    await onEast(`${signalling('bash', 'STOP')}; ${signalling('charon', 'KILL')}
      ip xfrm policy flush; ip xfrm state flush; nft delete table ip atoll-ipsec`);
    await eventually(() => onAll(east(), node => node.metric('atoll_connection_up'))).toEqual([
      0, 0,
    ]);
    await onEast(signalling('bash', 'CONT'));
    await untilOnCable('ipsec');
    await call.echo('after the restart');
    expect(await leaks()).toEqual(NO_LEAKS);
  });

  test("takes a killed daemon's keys out of the kernel, and leaves those of others", async () => {
    const [node] = east();
    const spis = async () => (await node.run('ip xfrm state list nokeys')).match(/spi \S+/g);
    const before = await spis();
    const other = 'src 192.0.2.1 dst 192.0.2.2 proto esp spi 0x77';
    await node.run(
      `ip xfrm state add ${other} reqid 1 aead 'rfc4106(gcm(aes))' 0x${'0'.repeat(40)} 128
      NODE=${node.name}; ${signalling('charon', 'KILL')}`,
    );
    await eventually(async () => (await spis()).filter(spi => before.includes(spi))).toEqual([]);
    expect(await spis()).toContain('spi 0x00000077');
    await node.run(`ip xfrm state delete ${other}`);
    await untilOnCable('ipsec');
    await call.echo('with new sessions');
  });

  test('gets new keys, and leaves nothing behind when WireGuard is back', async () => {
    const keys = async () => (await records()).map(each => each.ipsecKey);
    const old = await keys();
    await changePolicy({ keyRevision: '3' });
    await eventually(async () => (await keys()).filter(key => old.includes(key))).toEqual([]);
    await untilOnCable('ipsec');
    await call.echo('after the rotation');

    await changePolicy({ cable: 'wireguard' });
    await untilOnCable('wireguard');
    await call.echo('on WireGuard');
    const traces = 'ip link; ip rule; nft list tables; ip xfrm policy list; ip xfrm state list';
    for (const node of gateways)
      await eventually(async () =>
        (await node.run(traces)).match(/cni-atoll|4806|241\.254|ip atoll-ipsec|espinudp/),
      ).toEqual(null);
    await untilMeshed();
  });
});

// It is the last, since the node stays off.
test('an open connection outlives the power of the active gateway', async () => {
  const east = gateways.filter(each => each.cluster.name === 'east');
  const activity = () => onAll(east, node => node.metric('atoll_gateway_active'));
  await eventually(async () => (await activity()).sort()).toEqual([0, 1]);
  const [active, standby] = (await activity())[0] ? east : east.toReversed();
  const nextHop = () => nodeNamed('east-worker-1').run(`ip route get ${mesh.server.address}`);
  await eventually(nextHop).toContain(`via ${active.address} `);
  const call = await Call.open(mesh.client, mesh.server);

  await active.cutPower();
  await call.echo('after the power cut');
  expect(await nextHop()).toContain(`via ${standby.address} `);
  await eventually(() => standby.metric('atoll_gateway_active')).toEqual(1);
  await Call.transfer(mesh.client, mesh.server, BULK_BYTES);
});
