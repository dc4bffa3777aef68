import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { routedAddress } from '@atoll/broker';
import { expect, test } from 'vitest';
import { TOOLBOX_IMAGE } from '../../lab';
import { NAME } from '../mesh/openMesh';
import { PORTS, TestPod } from '../mesh/TestPod';

const PAUSE = 'atoll.dev/paused-until';

/** Runs `work` while the node's agents leave its kernel as it is, as if they were down. */
async function withoutAgents(cluster, node, work) {
  await cluster.kubectl(['annotate', 'node', node, `${PAUSE}=2999-01-01T00:00:00Z`]);
  await work().finally(() => cluster.kubectl(['annotate', 'node', node, `${PAUSE}-`]));
}

/** Which of the ways to the service get an answer: by name, ClusterSet IP and address, and over UDP. */
export async function waysOpen(pod, address) {
  const ip = await pod.sh(`dig +short ${NAME}`);
  const answers = await Promise.all([
    ...[NAME, ip, address].map(each => pod.seenBy(each)),
    pod.seenBy(address, 'UDP'),
  ]);
  return answers.map(Boolean);
}

const ALL = [true, true, true, true];
export const NONE = [false, false, false, false];

export function testGlobalnetGrant(shared) {
  test('a grant admits its project, and no other', async () => {
    const { teams, mesh } = shared;
    const { ranges } = (await mesh.hub.get(clusterSetKind, { name: 'lab' })).status;
    const address = routedAddress(ranges[1], mesh.podOn('west-gateway-1').ip);
    expect(address).toMatch(/^242\./);
    await teams.admit('billing');
    for (const pod of [teams.wires, teams.billing])
      await expect.poll(() => waysOpen(pod, address), { timeout: 120_000 }).toEqual(ALL);
    expect(await waysOpen(teams.ads, address)).toEqual(NONE);
  });
}

/** It leaves the set on that cable. */
export function testVxlanCable(shared) {
  test('a grant admits its project, and no other, on the VXLAN cable too', async () => {
    const { teams, mesh } = shared;
    const { ip } = mesh.podOn('west-gateway-1');
    await mesh.changeSet({ cable: 'vxlan' });
    await mesh.untilOnCable('vxlan');
    await expect.poll(() => waysOpen(teams.wires, ip), { timeout: 120_000 }).toEqual(ALL);
    expect(await waysOpen(teams.ads, ip)).toEqual(NONE);
  });
}

/** `shared.teams` is from `openTeams`. It leaves `billing` admitted. */
export function testProjects(shared, { reusesAddresses = true } = {}) {
  const server = () => shared.mesh.podOn('west-gateway-1');

  test("only the named project's pods get through, on a worker and on a gateway", async () => {
    const { teams, mesh } = shared;
    const { ip } = server();
    const gateway = await mesh.active(mesh.east);
    const [stranger, host] = await Promise.all([
      teams.podOf('ads', {}, gateway),
      TestPod.start(mesh.east, 'east-worker-1', { namespace: 'default', hostNetwork: true }),
    ]);
    // A label is not the hub's word.
    await mesh.east.kubectl(['create', 'namespace', 'posing']);
    await mesh.east.kubectl(['label', 'namespace', 'posing', 'atoll.dev/project=wires']);
    const poser = await teams.podOf('posing');

    await expect.poll(() => waysOpen(teams.billing, ip)).toEqual(NONE);
    for (const pod of [teams.wires, mesh.podOn(gateway)])
      await expect.poll(() => waysOpen(pod, ip)).toEqual(ALL);
    const refused = await Promise.all([teams.ads, stranger, poser].map(pod => waysOpen(pod, ip)));
    expect([...refused, await host.seenBy(ip)]).toEqual([NONE, NONE, NONE, '']);
  });

  test("revoking one team cuts its open connections, and no other team's", async () => {
    const { teams } = shared;
    const { ip } = server();
    for (const name of ['billing', 'ads']) await teams.admit(name);
    for (const pod of [teams.billing, teams.ads])
      await expect.poll(() => waysOpen(pod, ip)).toEqual(ALL);
    const revoke = async () => {
      await teams.decide('revoke', 'ads');
      await expect.poll(() => teams.ads.seenBy(ip)).toBe('');
    };
    let revoked;
    const kept = await teams.billing.during(ip, async () => {
      revoked = await teams.ads.during(ip, revoke, { isCut: true });
    });
    expect([revoked, kept]).toMatchObject([
      { udp: false, tcp: false },
      { udp: true, tcp: true },
    ]);
  });

  test("a new pod's first connection is answered", async () => {
    const call = `socat -T10 -u TCP:${server().ip}:${PORTS.whoAmI},connect-timeout=30 -`;
    const kubectl = (...args) => shared.mesh.east.kubectl(['-nbilling', ...args]);
    await kubectl(
      'run',
      'first',
      `--image=${TOOLBOX_IMAGE}`,
      '--restart=Never',
      '--command',
      '--',
      'sh',
      '-c',
      call,
    );
    await expect
      .poll(() => kubectl('get', 'pod/first', '-ojsonpath={.status.phase}'))
      .toMatch(/Succeeded|Failed/);
    expect(await kubectl('logs', 'first')).toMatch(/^[\d.]+$/);
  });

  test('an exporter cannot send to a pod from its UDP port, unless that pod has called', async () => {
    const { wires, billing } = shared.teams;
    await billing.sh('socat -u UDP-RECV:7100 OPEN:/tmp/got,creat,append >/dev/null 2>&1 &');
    const send = (pod, text, options = '') =>
      pod.sh(`echo ${text} | socat -u - UDP:${billing.ip}:7100${options}`);
    const got = () => billing.sh('cat /tmp/got');
    await expect.poll(() => send(wires, 'near').then(got)).toContain('near');
    for (const { name } of shared.mesh.west.nodes)
      await send(shared.mesh.podOn(name), 'far', `,sourceport=${PORTS.bulk}`);
    // This answer comes after them on the same way.
    expect(await billing.seenBy(server().ip, 'UDP')).toBe(billing.ip);
    expect(await got()).not.toContain('far');
  });

  test.runIf(reusesAddresses)(
    "a pod that gets a granted pod's address has no access, also before the agent knows",
    async () => {
      const { teams, mesh } = shared;
      const old = await teams.podOf('billing', { name: 'old' });
      await expect.poll(() => old.seenBy(server().ip)).toBe(old.ip);
      await withoutAgents(mesh.east, old.node, async () => {
        await mesh.east.kubectl(['delete', 'pod', 'old', '-nbilling', '--grace-period=1']);
        const before = old.ip.replace(/\d+$/, last => `${last - 1}`);
        await mesh.east.exec(old.node, [
          'sh',
          '-c',
          `printf ${before} > /run/cni-addresses/pods/last_reserved_ip.0`,
        ]);
        const heir = await teams.podOf('ads', { name: 'heir' });
        expect(heir.ip).toBe(old.ip);
        expect(
          await mesh.east.exec(old.node, 'nft list map ip atoll-calls by-address'.split(' ')),
        ).toContain(`${old.ip} :`);
        expect(await waysOpen(heir, server().ip)).toEqual(NONE);
      });
    },
  );

  test("on a bridge, a pod that takes its neighbour's addresses has no access", async ({
    skip,
  }) => {
    const { teams, mesh } = shared;
    const { node } = teams.ads;
    const onNode = script => mesh.east.exec(node, ['sh', '-ec', script]);
    skip(!(await onNode('ip link show type bridge')), 'Each pod has a device of its own');
    const [victim, poser] = await Promise.all([
      teams.podOf('billing', { name: 'victim' }),
      teams.podOf('ads', { name: 'poser' }),
    ]);
    await expect.poll(() => victim.seenBy(server().ip, 'UDP')).toBe(victim.ip);
    // Its frames are then those that a pod with NET_RAW can write by itself.
    const hardware = await victim.sh('cat /sys/class/net/eth0/address');
    const router = /default via (\S+)/.exec(await poser.sh('ip route'))[1];
    await onNode(`nsenter --net=${await poser.network()} sh -ec '
      ip link set eth0 address ${hardware}
      ip address add ${victim.ip}/32 dev eth0
      ip route replace default via ${router} src ${victim.ip}'`);
    // The cluster's own network takes it for its neighbour.
    await poser.sh(`ping -c1 -w20 -I ${victim.ip} ${router}`);
    expect(await poser.seenBy(server().ip, 'UDP')).toBe('');

    await withoutAgents(mesh.east, node, async () => {
      const withoutTable = async () => {
        await onNode('nft flush table bridge atoll-calls');
        return poser.seenBy(server().ip, 'UDP');
      };
      await expect.poll(withoutTable).toBe(victim.ip);
    });
    await expect.poll(() => poser.seenBy(server().ip, 'UDP')).toBe('');
    await expect.poll(() => victim.seenBy(server().ip, 'UDP')).toBe(victim.ip);
    await mesh.east.kubectl(['delete', 'pod', 'poser', '-nads', '--grace-period=1']);
  });

  test('a node that checks nothing, as under an older agent, gets none of its pods through', async () => {
    const { teams, mesh } = shared;
    const { ip } = server();
    const { node } = teams.ads;
    await withoutAgents(mesh.east, node, async () => {
      const undo = ['forward-stamp', 'overlay-out'].map(
        chain => `flush chain ip atoll-routes ${chain}`,
      );
      await expect
        .poll(async () => {
          await mesh.east.exec(node, ['nft', undo.join(';')]);
          return teams.wires.seenBy(ip);
        })
        .toBe('');
      expect(await waysOpen(teams.ads, ip)).toEqual(NONE);
    });
    await expect.poll(() => teams.wires.seenBy(ip)).toBe(teams.wires.ip);
  });

  test('a gateway that checks nothing gets no call through, whatever its record says', async () => {
    const { teams, mesh } = shared;
    const { ip } = server();
    const gateway = await mesh.active(mesh.east);
    const [granted, stranger] = [mesh.podOn(gateway), await teams.podOf('ads', {}, gateway)];
    const nft = script => mesh.east.exec(gateway, ['nft', script]);
    async function callUnchecked(pod) {
      await nft(
        `add table ip atoll-exports; delete table ip atoll-exports; flush chain ip atoll-routes forward-stamp`,
      );
      return pod.sh(`echo | socat -t2 - UDP:${ip}:${PORTS.whoAmI},ttl=255`);
    }
    await withoutAgents(mesh.east, gateway, async () => {
      await nft(
        `table ip vouching { chain out { type filter hook forward priority 0; ip saddr ${stranger.ip} ip ttl set 255; }; }`,
      );
      await expect.poll(() => callUnchecked(stranger)).toBe(stranger.ip);
      await nft('delete table ip vouching');
      expect(await callUnchecked(stranger)).toBe('');
    });
    await expect.poll(() => granted.seenBy(ip)).toBe(granted.ip);
  });
}
