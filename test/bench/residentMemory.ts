const AGENT =
  /^ *(\d+) (?:node .*atoll-agent\.cjs |bash \/app\/|\/usr\/lib\/ipsec\/)?(gateway|route-agent|discovery|dns|tunnel-device|wireguard-go|charon)\b/gm;
const ON_EVERY_GATEWAY = ['gateway', 'route-agent', 'tunnel-device', 'wireguard-go', 'charon'];

/** The largest of each agent over all nodes, and what all but discovery and DNS take on one gateway. */
export async function residentMemory(clusters) {
  const largest = {};
  let onGateway = 0;
  for (const cluster of clusters) {
    for (const { name } of cluster.nodes) {
      const processes = await cluster.exec(name, ['ps', '-eo', 'rss,args']);
      let total = 0;
      for (const [, kilobytes, agent] of processes.matchAll(AGENT)) {
        const megabytes = (kilobytes * 1024) / 1e6;
        largest[agent] = Math.max(largest[agent] ?? 0, Math.round(megabytes));
        if (ON_EVERY_GATEWAY.includes(agent)) total += megabytes;
      }
      onGateway = Math.max(onGateway, Math.round(total));
    }
  }
  const sizes = Object.entries(largest).map(([agent, size]) => `${agent} ${size} MB`);
  return { 'Resident memory': `${sizes.join(', ')}; on one gateway ${onGateway} MB` };
}
