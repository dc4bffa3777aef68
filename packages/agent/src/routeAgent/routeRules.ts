import { OVERLAY } from '../kernel/layout';
import { addressSet, nftSet } from '../kernel/NftTable';
import { RoutePlan } from './planRoutes';

// Left on a packet, kube-proxy's masquerade mark would pass to the VXLAN packet around it.
const CLEAR_MASQUERADE_MARK = 'meta mark set meta mark & 0xffffbfff';

/**
 * The route agent's nftables table.
 *
 * - keep-source: only a connection's first source translation counts, so one to the same address,
 *   just ahead of the CNI's and kube-proxy's, keeps them from masquerading.
 * - forwarded, first drop: DNS may give out a ClusterSet IP before kube-proxy knows it. A first
 *   packet that left untranslated would settle that for the whole connection; one that is dropped
 *   is sent again. Second drop: masqueraded, a pod's packet would pass for its node's.
 * - forwarded, notrack: a gateway that takes a connection back finds its packets outside the
 *   window that it remembers, and kube-proxy drops what is invalid.
 * - overlay-in and overlay-out: VXLAN flows get no reply, so tracked they stay new for good, and
 *   each packet walks kube-proxy's rules for new connections.
 *
 * Every packet of the node passes these hooks, so each chain lets the usual ones go first.
 */
export function routeRules(
  { ranges, nodeAddresses, hostSource }: RoutePlan,
  address: string,
  tunnel: string,
): string {
  const snat = (match: string, to: string) => `${match} ${CLEAR_MASQUERADE_MARK} snat to ${to}`;
  const devices = `{ "${tunnel}", "${OVERLAY.device}" }`;
  return `
    ${addressSet('remote', ranges.remote)}
    ${addressSet('pods', ranges.localPods)}
    ${addressSet('services', ranges.localServices)}
    ${nftSet('nodes', 'ipv4_addr', [...new Set(nodeAddresses)])}
    chain keep-source {
      type nat hook postrouting priority 90;
      ${snat('ip saddr @pods ip daddr @remote', 'ip saddr')}
      ${snat('ip saddr @remote ip daddr @pods', 'ip saddr')}
      ${hostSource ? snat('ip daddr @remote fib saddr type local', hostSource) : ''}
    }
    chain forwarded {
      type filter hook forward priority -160;
      ct state established accept
      ip daddr @services ct state new counter drop
      udp dport ${OVERLAY.port} ip daddr @nodes counter drop
      ct state invalid iifname ${devices} oifname ${devices} notrack
    }
    chain no-plaintext {
      type filter hook postrouting priority filter;
      oifname "${OVERLAY.device}" accept
      oifname "${tunnel}" accept
      ip daddr @remote counter drop
    }
    chain overlay-in {
      type filter hook prerouting priority raw;
      udp dport ${OVERLAY.port} ip daddr ${address} ip saddr @nodes notrack
    }
    chain overlay-out {
      type filter hook output priority raw;
      udp dport ${OVERLAY.port} ip daddr @nodes notrack
    }
    chain overlay-from-nodes {
      type filter hook input priority filter;
      udp dport ${OVERLAY.port} ip saddr != @nodes counter drop
    }`;
}
