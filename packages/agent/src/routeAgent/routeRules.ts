import { PROBE_PORT, PROBE_RANGE } from '@atoll/broker';
import {
  CABLE_DEVICES,
  CHECKED_TTL,
  DEVICE_PREFIX,
  LOOP,
  OVERLAY,
  SNAT_PRIORITY,
  STAMPS,
} from '../kernel/layout';
import { anyDevice } from '../kernel/nft';
import { addressSet, nftSet } from '../kernel/NftTable';
import { MIN_PROBE_BYTES } from '../probes/messages';
import { RoutePlan } from './planRoutes';

// Left on a packet, kube-proxy's masquerade mark would pass to the VXLAN packet around it.
const CLEAR_MASQUERADE_MARK = 'meta mark set meta mark & 0xffffbfff';
const UDP_HEADER_BYTES = 8;

/** Hands packets to the table of calls, and drops those that it has not passed, as when it is missing. */
function guardChains(devices: string): string {
  const leaving = `ip daddr @remote ip daddr != @outside meta priority set ${STAMPS.leaving}`;
  const arriving = `ip saddr @remote meta priority set ${STAMPS.arriving}`;
  const stamps = {
    forward: `iifname != ${devices} ${leaving}\niifname ${devices} oifname != ${devices} ${arriving}`,
    input: `iifname ${devices} ${arriving}`,
    output: leaving,
  };
  const chains = Object.entries(stamps).map(
    ([hook, rules]) => `
    chain ${hook}-stamp {
      type filter hook ${hook} priority -11;
      ${rules}
    }
    chain ${hook}-unchecked {
      type filter hook ${hook} priority -9;
      meta priority { ${STAMPS.leaving}, ${STAMPS.arriving} } drop
    }`,
  );
  return chains.join('');
}

/**
 * The route agent's nftables table.
 *
 * - keep-source: only a connection's first source translation counts, so one to the same address,
 *   just ahead of the CNI's and kube-proxy's, keeps them from masquerading. The node's
 *   probes get another source for the loop, and their own again for the gateway.
 * - forwarded, UDP drops: masqueraded, a pod's packet would pass for its node's.
 * - forwarded, Service drop: DNS may give out a ClusterSet IP before kube-proxy knows it. A first
 *   packet that left untranslated would settle that for the whole connection; one that is dropped
 *   is sent again.
 * - forwarded, notrack: a gateway that takes a connection back finds its packets outside the
 *   window that it remembers, and kube-proxy drops what is invalid.
 * - overlay-in and overlay-out: VXLAN flows get no reply, so tracked they stay new for good, and
 *   each packet walks kube-proxy's rules for new connections.
 * - not-for-the-node: where pods share its subnet, the node's own addresses are in their range.
 *
 * Every packet of the node passes these hooks, so each chain lets the usual ones go first.
 */
export function routeRules(
  { ranges, nodeAddresses, subnets, hostSource, isGuarded }: RoutePlan,
  address: string,
): string {
  const snat = (match: string, to: string) => `${match} ${CLEAR_MASQUERADE_MARK} snat to ${to}`;
  const devices = anyDevice([...CABLE_DEVICES, OVERLAY.device]);
  return `
    ${addressSet('remote', ranges.remote)}
    ${nftSet('outside', 'ipv4_addr', ranges.outside)}
    ${addressSet('subnets', subnets)}
    ${addressSet('pods', ranges.localPods)}
    ${addressSet('services', ranges.localServices)}
    ${nftSet('nodes', 'ipv4_addr', [...new Set(nodeAddresses)])}
    chain keep-source {
      type nat hook postrouting priority ${SNAT_PRIORITY};
      ip daddr @outside accept
      ip saddr @outside accept
      ${snat(`oifname "${LOOP.podEnd}"`, LOOP.address)}
      ${snat(`ip saddr ${LOOP.address} oifname "${OVERLAY.device}"`, address)}
      ${snat('ip saddr @pods ip daddr @remote', 'ip saddr')}
      ${snat('ip saddr @remote ip daddr @pods', 'ip saddr')}
      ${hostSource ? snat('ip daddr @remote fib saddr type local', hostSource) : ''}
    }
    chain forwarded {
      type filter hook forward priority -160;
      udp dport ${PROBE_PORT} ip daddr @nodes udp length > ${MIN_PROBE_BYTES + UDP_HEADER_BYTES} drop
      ct state established accept
      ip daddr @services ct state new counter drop
      udp dport ${OVERLAY.port} ip daddr @nodes counter drop
      ct state invalid iifname ${devices} oifname ${devices} notrack
    }
    chain no-plaintext {
      type filter hook postrouting priority filter;
      oifname ${devices} accept
      ip daddr @remote ip daddr != @outside counter drop
      ip daddr ${PROBE_RANGE} oifname != "${DEVICE_PREFIX}*" drop
    }
    chain overlay-in {
      type filter hook prerouting priority raw;
      udp dport ${OVERLAY.port} ip daddr ${address} ip saddr @nodes notrack
    }
    chain overlay-out {
      type filter hook output priority raw;
      udp dport ${OVERLAY.port} ip daddr @nodes notrack ${isGuarded ? `ip ttl set ${CHECKED_TTL.sent}` : ''}
    }
    chain overlay-from-nodes {
      type filter hook input priority filter;
      udp dport ${OVERLAY.port} ip saddr != @nodes counter drop
    }
    chain not-for-the-node {
      type filter hook input priority filter;
      iifname != ${devices} accept
      ct status & (snat | dnat) != 0 accept
      ip saddr @remote ip daddr @subnets counter drop
    }
    ${isGuarded ? guardChains(devices) : ''}`;
}
