import { execa } from 'execa';
import { waitFor } from '../lab';

const PAUSE = 'atoll.dev/paused-until';
// Outside a pod's cgroup, wireguard-go would get a larger share of the cores than Atoll's does.
const JOIN_DEVICE_CGROUP = `group=$(awk -F: '$2 ~ /^cpu(,|$)/ || $2 == "" { print $2 $3; exit }' /proc/$(pgrep -xo wireguard-go)/cgroup)
    echo $$ > /sys/fs/cgroup/$group/cgroup.procs`;

/**
 * Replaces the mesh between a worker and a remote gateway with the least that does the job: a
 * VXLAN link to the worker's own gateway, a tunnel of the set's cable, routes, and no masquerade. Gives a
 * function that undoes it.
 */
export async function handMadePath(near, worker, gateway, far, farGateway, cable) {
  const places = [
    [near, worker],
    [near, gateway],
    [far, farGateway],
  ];
  const on = (cluster, node, script) => cluster.exec(node, ['sh', '-ec', script]);
  const addressOf = (cluster, node) => cluster.node(node).address;
  const [nearKey, farKey] = await Promise.all(
    [0, 1].map(async () => {
      const secret = (await execa('wg', ['genkey'])).stdout;
      return { secret, public: (await execa('wg', ['pubkey'], { input: secret })).stdout };
    }),
  );
  const link = (own, other, host) => `
    ip link add hand-vx mtu ${cable === 'vxlan' ? 1450 : 1420} up type vxlan id 9 dstport 4789 local ${addressOf(near, own)} remote ${addressOf(near, other)}
    ip address add 192.0.2.${host}/30 dev hand-vx`;
  const vxlan = (host, endpoint, range) => `
    ip link add hand-cable mtu 1450 up type vxlan id 10 dstport 4790 remote ${endpoint}
    ip address add 192.0.2.${host}/30 dev hand-cable
    ip route add ${range} via 192.0.2.${11 - host} table 9`;
  const tunnel = (own, peer, endpoint, range) =>
    cable === 'vxlan'
      ? vxlan(own === nearKey ? 5 : 6, endpoint, range)
      : `
    ${JOIN_DEVICE_CGROUP}
    wireguard-go hand-cable > /dev/null 2>&1
    echo ${own.secret} | wg set hand-cable private-key /dev/stdin listen-port 51999 peer ${peer.public} endpoint ${endpoint}:51999 allowed-ips ${range}
    ip link set hand-cable mtu 1420 up
    ip route add ${range} dev hand-cable table 9`;
  const exemption = range => `POSTROUTING --destination ${range} --jump ACCEPT`;
  const common = range => `
    ip rule add priority 9 table 9
    iptables --table nat --insert ${exemption(range)}
    nft list tables | grep atoll- | while read table; do nft delete $table; done`;

  for (const [cluster, node] of places)
    await cluster.kubectl(['annotate', 'node', node, `${PAUSE}=2999-01-01T00:00:00Z`]);
  await on(
    near,
    worker,
    `${link(worker, gateway, 1)}
    ip route add ${far.podCidr} via 192.0.2.2 table 9 ${common(far.podCidr)}`,
  );
  await on(
    near,
    gateway,
    `${link(gateway, worker, 2)} ${tunnel(nearKey, farKey, addressOf(far, farGateway), far.podCidr)}
    ip route add ${near.node(worker).podCidr} via 192.0.2.1 table 9 ${common(far.podCidr)}`,
  );
  await on(
    far,
    farGateway,
    `${tunnel(farKey, nearKey, addressOf(near, gateway), near.podCidr)} ${common(near.podCidr)}`,
  );

  return async () => {
    for (const [cluster, node] of places) {
      await on(
        cluster,
        node,
        `
        for device in hand-vx hand-cable; do ip link delete $device 2> /dev/null || true; done
        ip rule delete table 9
        iptables --table nat --delete ${exemption((cluster === near ? far : near).podCidr)}`,
      );
      await cluster.kubectl(['annotate', 'node', node, `${PAUSE}-`]);
    }
    for (const [cluster, node] of places) {
      const tables = node === worker ? /atoll-routes/ : /(?=[^]*atoll-routes)[^]*atoll-gateway/;
      await waitFor('the repair', async () =>
        tables.test(await on(cluster, node, 'nft list tables')),
      );
    }
  };
}
