import { OVERLAY, TUNNEL } from '../kernel/layout';
import { RoutePlan } from './planRoutes';

// Left on a packet, kube-proxy's masquerade mark would pass to the VXLAN packet around it.
const CLEAR_MASQUERADE_MARK = 'meta mark set meta mark & 0xffffbfff';

function addressSet(name: string, elements: string[]): string {
  const filled = elements.length ? `elements = { ${elements.join(', ')} };` : '';
  return `set ${name} { type ipv4_addr; flags interval; auto-merge; ${filled} }`;
}

/**
 * The route agent's nftables table. Only a connection's first source translation counts, so one
 * to the same address, just ahead of the CNI's and kube-proxy's, keeps them from masquerading.
 *
 * DNS may give out a ClusterSet IP before kube-proxy knows it. A first packet that left
 * untranslated would settle that for the whole connection; one that is dropped is sent again.
 */
export function routeRules({ ranges, nodeAddresses, hostSource }: RoutePlan): string {
  const snat = (match: string, to: string) => `${match} ${CLEAR_MASQUERADE_MARK} snat to ${to}`;
  return `
    ${addressSet('remote', ranges.remote)}
    ${addressSet('pods', ranges.localPods)}
    ${addressSet('services', ranges.localServices)}
    ${addressSet('nodes', nodeAddresses)}
    chain keep-source {
      type nat hook postrouting priority 90;
      ${snat('ip saddr @pods ip daddr @remote', 'ip saddr')}
      ${snat('ip saddr @remote ip daddr @pods', 'ip saddr')}
      ${hostSource ? snat('ip daddr @remote fib saddr type local', hostSource) : ''}
    }
    chain too-early {
      type filter hook forward priority filter;
      ip daddr @services ct state new counter drop
    }
    chain no-plaintext {
      type filter hook postrouting priority filter;
      ip daddr @remote oifname != { "${TUNNEL.device}", "${OVERLAY.device}" } counter drop
    }
    chain overlay-from-nodes {
      type filter hook input priority filter;
      udp dport ${OVERLAY.port} ip saddr != @nodes counter drop
    }`;
}
