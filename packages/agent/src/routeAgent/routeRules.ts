import { OVERLAY } from '../kernel/layout';
import { addressSet } from '../kernel/NftTable';
import { RoutePlan } from './planRoutes';

// Left on a packet, kube-proxy's masquerade mark would pass to the VXLAN packet around it.
const CLEAR_MASQUERADE_MARK = 'meta mark set meta mark & 0xffffbfff';

/**
 * The route agent's nftables table.
 *
 * - keep-source: only a connection's first source translation counts, so one to the same address,
 *   just ahead of the CNI's and kube-proxy's, keeps them from masquerading.
 * - transit: a gateway that takes a connection back finds its packets outside the window that it
 *   remembers, and kube-proxy drops what is invalid.
 * - too-early: DNS may give out a ClusterSet IP before kube-proxy knows it. A first packet that left
 *   untranslated would settle that for the whole connection; one that is dropped is sent again.
 * - overlay-from-pods: masqueraded, a pod's packet would pass for its node's.
 */
export function routeRules(
  { ranges, nodeAddresses, hostSource }: RoutePlan,
  tunnel: string,
): string {
  const snat = (match: string, to: string) => `${match} ${CLEAR_MASQUERADE_MARK} snat to ${to}`;
  const devices = `{ "${tunnel}", "${OVERLAY.device}" }`;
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
    chain transit {
      type filter hook forward priority -160;
      ct state invalid iifname ${devices} oifname ${devices} notrack
    }
    chain too-early {
      type filter hook forward priority filter;
      ip daddr @services ct state new counter drop
    }
    chain no-plaintext {
      type filter hook postrouting priority filter;
      ip daddr @remote oifname != ${devices} counter drop
    }
    chain overlay-from-nodes {
      type filter hook input priority filter;
      udp dport ${OVERLAY.port} ip saddr != @nodes counter drop
    }
    chain overlay-from-pods {
      type filter hook forward priority filter;
      udp dport ${OVERLAY.port} ip daddr @nodes counter drop
    }`;
}
