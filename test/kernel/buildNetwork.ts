import { UPLINK } from './Guest';
import { Namespace } from './Namespace';

/** The name of every API server in the guest. Their certificates have it. */
export const API_HOST = 'kubernetes';

/** Only a node's or a pod's own device limits its packets, until they leave the site. */
const JUMBO = 'mtu 9001';

/** A link from `eth0` in one namespace to a bridge in another. */
const plug = ({ name, address }, { into, bridge, port, via }) => `
  ip netns add ${name}
  ip -n ${into} link add ${port} ${JUMBO} master ${bridge} up type veth peer eth0 netns ${name}
  ip -n ${name} -batch - <<END
    link set lo up
    link set eth0 mtu 1500 up
    address add ${address}/24 dev eth0
    route add default via ${via}
END`;

/**
 * Gives each of two sites a router, with its nodes on the bridge `lan` and the other site's router
 * at the end of `wan`. The API servers are behind a third link, which no test narrows.
 */
export async function buildNetwork(guest, sites) {
  await guest.run(`
    echo '${UPLINK.forwards} ${API_HOST}' >/etc/hosts
    ip link set eth0 up
    ip address add ${UPLINK.guest} dev eth0
    nft 'table ip uplink { chain out { type nat hook postrouting priority srcnat; masquerade; }; }'
    # New namespaces take these over.
    sysctl -w net.ipv4.ip_forward=1 net.ipv4.conf.all.rp_filter=1`);

  for (const { router, number, lan } of sites) {
    await guest.run(`
      ip netns add ${router}
      ip link add ${router} up type veth peer uplink netns ${router}
      ip address add 172.16.${number}.1/24 dev ${router}
      ip -n ${router} -batch - <<END
        link add lan ${JUMBO} up type bridge
        address add ${lan}.1/24 dev lan
        link set uplink up
        address add 172.16.${number}.2/24 dev uplink
        route add ${UPLINK.forwards} via 172.16.${number}.1
END
      ip route add ${lan}.0/24 via 172.16.${number}.2`);
  }
  await guest.run(
    `ip -n ${sites[0].router} link add wan type veth peer wan netns ${sites[1].router}`,
  );
  for (const site of sites) {
    const other = sites.find(each => each !== site);
    await new Namespace(guest, site.router).run(`
      ip link set wan up
      ip address add 172.16.0.${site.number}/24 dev wan
      ip route add ${other.lan}.0/24 via 172.16.0.${other.number}`);
    for (const node of site.nodes) await addNode(guest, site, node);
  }
}

/** With what the lab's CNI does: direct routes inside the cluster, and masquerade to the outside. */
async function addNode(guest, { router, lan, podCidr, nodes }, node) {
  await guest.run(plug(node, { into: router, bridge: 'lan', port: node.name, via: `${lan}.1` }));
  const others = nodes.filter(each => each !== node);
  await new Namespace(guest, node.name).run(`
    ip link add cni0 up type bridge
    ip address add ${node.pods}.1/24 dev cni0
    ${others.map(each => `ip route add ${each.pods}.0/24 via ${each.address}`).join('\n')}
    nft 'table ip cni { chain out {
      type nat hook postrouting priority srcnat
      ip saddr ${node.pods}.0/24 ip daddr != ${podCidr} masquerade
    }; }'`);
  if (!node.pod) return;
  await guest.run(
    plug(node.pod, { into: node.name, bridge: 'cni0', port: 'pod', via: `${node.pods}.1` }),
  );
}
