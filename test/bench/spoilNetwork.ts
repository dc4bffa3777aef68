import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';

const [CABLE_PORT, PROXY_PORT] = [51840, 51841];

/**
 * Every node drops that share of the mesh's packets, and WireGuard takes that much longer there and
 * back. Gives a function that undoes it.
 */
export async function spoilNetwork({ east, west }, { lossPercent, roundTripMs }) {
  const nodes = [east, west].flatMap(cluster => cluster.nodes.map(node => ({ cluster, node })));
  const proxies = [];
  for (const { cluster, node } of nodes) {
    const isDelayed = cluster === west && node.gateway;
    if (isDelayed) {
      const proxy = [
        join(import.meta.dirname, 'delayProxy.mjs'),
        PROXY_PORT,
        CABLE_PORT,
        roundTripMs / 2,
      ];
      // A network does not get slower when the cores are busy.
      const [program, ...args] = node.enter([
        'nice',
        '-n-20',
        process.execPath,
        ...proxy.map(String),
      ]);
      proxies.push(execa(program, args, { detached: true }));
      await once(proxies.at(-1).stdout, 'data');
    }
    const table = `table ip spoilt {
      chain in { type filter hook prerouting priority -450;
        iifname eth0 th dport { ${CABLE_PORT}, 4800, 4803 } numgen random mod 100 < ${lossPercent} drop
        iifname eth0 th sport 4803 numgen random mod 100 < ${lossPercent} drop
        ${isDelayed ? `iifname eth0 udp dport ${CABLE_PORT} udp dport set ${PROXY_PORT}` : ''}
      }
      chain out { type filter hook output priority -450; udp sport ${PROXY_PORT} udp sport set ${CABLE_PORT}; }; }`;
    await cluster.exec(node.name, ['nft', table]);
  }
  return async () => {
    for (const { cluster, node } of nodes)
      await cluster.exec(node.name, ['nft', 'delete table ip spoilt']);
    for (const proxy of proxies) proxy.stdin.end();
    await Promise.all(proxies);
  };
}
