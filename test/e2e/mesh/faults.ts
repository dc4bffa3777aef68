// Each of these breaks something, and gives a function that mends it.

/** As a firewall in front of the node would, both ways. */
export async function closePort(cluster, node, port) {
  const drop = `udp dport ${port} drop`;
  await cluster.exec(node, [
    'nft',
    `table ip closed { chain in { type filter hook prerouting priority -450; iifname eth0 ${drop}; }; chain out { type filter hook postrouting priority 450; oifname eth0 ${drop}; }; }`,
  ]);
  return () => cluster.exec(node, ['nft', 'delete', 'table', 'ip', 'closed']);
}

/** The pods of the mesh's DNS end, and their successors find no node. */
export async function stopDns(cluster) {
  const nodes = cluster.nodes.map(node => node.name);
  await cluster.kubectl(['taint', 'nodes', ...nodes, 'full=true:NoSchedule']);
  await cluster.kubectl(
    'delete pods -natoll-mesh -lapp.kubernetes.io/component=dns --wait=false'.split(' '),
  );
  return () => cluster.kubectl(['taint', 'nodes', ...nodes, 'full-']);
}

export const publicAddressOf = node => node.address.replace(/\d+$/, host => Number(host) + 200);

/**
 * A stand-in for a NAT router in front of each gateway: the tunnels leave from another address and
 * port, and nothing new gets in from outside the cluster.
 */
export async function hideBehindNat(cluster) {
  const ports = '{ 51840, 4500 }';
  // By the reply's port, it finds the flows that came through a node port too.
  const forget =
    'for port in 51840 4500; do conntrack -D -p udp --reply-port-src $port 2>&1 || true; done';
  const onGateways = script =>
    Promise.all(
      cluster.nodes
        .filter(node => node.gateway)
        .map(node =>
          cluster.exec(node.name, ['sh', '-ec', `${script(publicAddressOf(node))}\n${forget}`]),
        ),
    );
  await onGateways(
    outer => `ip address add ${outer}/32 dev eth0 label eth0:nat; nft 'table ip router {
      chain out { type nat hook postrouting priority 50; oifname eth0 udp sport ${ports} snat to ${outer}:40000-50000 random; }
      chain in { type filter hook prerouting priority -190; iifname eth0 udp dport ${ports} ip saddr != { ${cluster.nodes.map(each => each.address)} } ct direction original drop; }; }'`,
  );
  return () =>
    onGateways(outer => `nft delete table ip router; ip address delete ${outer}/32 dev eth0`);
}
