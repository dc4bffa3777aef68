import { cidrContains, offsetIn, PROBE_RANGE } from '@atoll/broker';
import { CABLES } from '../../kernel/layout';
import { splitEndpoint } from '../cables/Cable';

/*
 * A relay passes a tunnel's encrypted packets between two of its own tunnels. Each gateway has a port
 * on every other's probe address, which follows from its own probe address. So a relay needs no word
 * from either side and keeps no state.
 */

// Above all ports of our own.
const FIRST_PORT = 5000;
export const RELAYED_PORTS = Object.values(CABLES).flatMap(cable =>
  cable.keyField ? cable.port : [],
);

/** Nothing for the last few addresses, which only a set of over 3,783 members uses. */
export function relayPortOf(probeAddress: string): number | undefined {
  const port = FIRST_PORT + offsetIn(PROBE_RANGE, probeAddress);
  return port < 2 ** 16 ? port : undefined;
}

/** The probe address of the relay that an endpoint is on, if it is on one. */
export function relayAt(endpoint = ''): string | undefined {
  const { address } = splitEndpoint(endpoint);
  return /^[\d.]+$/.test(address) && cidrContains(PROBE_RANGE, address) ? address : undefined;
}

/** For the gateway's nftables table. The kernel's ESP comes with no checksum, which nft would spoil. */
export function relayRules(own: string, peers: string[], devices: string): string {
  const pairs = peers.flatMap(address => {
    const port = relayPortOf(address);
    return port ? [{ address, port }] : [];
  });
  if (!pairs.length) return '';
  const rewrite = (port: number) =>
    `udp sport ${port} ip daddr set udp dport map @relay-peers udp sport set ip saddr map @relay-ports udp dport set ${port} udp checksum set 0 notrack accept`;
  return `
    map relay-peers { type inet_service : ipv4_addr; elements = { ${pairs.map(each => `${each.port} : ${each.address}`).join()} }; }
    map relay-ports { type ipv4_addr : inet_service; elements = { ${pairs.map(each => `${each.address} : ${each.port}`).join()} }; }
    chain relay {
      type filter hook prerouting priority raw;
      ip daddr != ${own} accept
      iifname != ${devices} accept
      ip saddr != ${PROBE_RANGE} accept
      ${RELAYED_PORTS.map(rewrite).join('\n')}
    }`;
}
