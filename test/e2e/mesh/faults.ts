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
