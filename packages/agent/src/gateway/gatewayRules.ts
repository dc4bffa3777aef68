import { addressAt, CableName, PROBE_PORT, PROBE_RANGE, sizeOf } from '@atoll/broker';
import { CABLES, DEVICE_PREFIX, LOOP, SNAT_PRIORITY, isEncrypted } from '../kernel/layout';
import { anyDevice } from '../kernel/nft';
import { addressSet } from '../kernel/NftTable';
import { directProbeRules } from './paths/DirectProbes';
import { RELAYED_PORTS, relayRules } from './paths/relays';
import { TunnelPlan } from './planTunnels';

const TCP_IP_HEADER_BYTES = 40;

export interface GatewayRuleInputs {
  plan: TunnelPlan;
  /** The set's comes first. */
  cables: [CableName, ...CableName[]];
  /** Some tunnel goes through a third member, and its other end may probe from anywhere. */
  isRelayed: boolean;
  nodeAddresses: string[];
  /** The remote ranges, by the largest packet that reaches them. */
  rangesByMtu: Map<number, string[]>;
}

/** Keeps an address's host bits and replaces the rest. It needs no state, so a standby can take over. */
function translate(field: string, from: string, to: string): string {
  const hostMask = addressAt('0.0.0.0/0', sizeOf(from) - 1);
  return `ip ${field} ${from} ip ${field} set ip ${field} & ${hostMask} | ${addressAt(to, 0)}`;
}

/** Pods size their segments for their own network, and ICMP that says otherwise is often lost. */
function clamp(field: string, rangesByMtu: Map<number, string[]>): string {
  return [...rangesByMtu]
    .filter(([, ranges]) => ranges.length)
    .map(([mtu, ranges]) => {
      const mss = mtu - TCP_IP_HEADER_BYTES;
      const tooLarge = `tcp flags & syn == syn tcp option maxseg size > ${mss}`;
      return `${tooLarge} ip ${field} { ${ranges.join()} } tcp option maxseg size set ${mss}`;
    })
    .join('\n');
}

/**
 * The gateway's nftables table. Globalnet translates before conntrack sees a packet come and after
 * it has seen one go, so the rest of the node knows only local addresses. A member may send to this
 * cluster's pods and Services, and not through it to its nodes' network. To a third member it may
 * send only the encrypted packets of its own tunnel there.
 * Its own probes and the nodes' leave under its address in the tunnels, the only one that remote
 * gateways answer. Some CNIs would masquerade even the first.
 */
export function gatewayRules({
  plan,
  cables,
  isRelayed,
  nodeAddresses,
  rangesByMtu,
}: GatewayRuleInputs): string {
  const pairs = plan.globalCidrs ?? [];
  const peers = plan.remotes.flatMap(remote => remote.peers);
  const devices = anyDevice(cables.map(name => CABLES[name].device));
  const ownPorts = cables.filter(isEncrypted).map(name => CABLES[name].port);
  // On any cable of its own, since a pair that it relays for may not have left an encrypted one yet.
  const relays = plan.remotes.length > 1;
  const relayed = `ip saddr ${PROBE_RANGE} ip daddr ${PROBE_RANGE} udp dport { ${RELAYED_PORTS.join()} } ct state untracked`;
  const globalnet = `
    chain from-global {
      type filter hook prerouting priority raw;
      iifname != ${devices} accept
      ${pairs.map(({ local, global }) => `${translate('daddr', global, local)} accept`).join('\n')}
    }
    chain to-global {
      type filter hook postrouting priority 300;
      oifname != ${devices} accept
      ${pairs.map(({ local, global }) => `${translate('saddr', local, global)} accept`).join('\n')}
    }`;
  return `
    ${addressSet(
      'remote',
      plan.remotes.flatMap(remote => remote.ranges),
    )}
    ${addressSet('own', [...plan.localPods, ...plan.localServices])}
    ${addressSet('nodes', [...nodeAddresses, LOOP.address])}
    ${addressSet('probers', [...nodeAddresses, ...plan.localPods, PROBE_RANGE])}
    ${addressSet(
      'peers',
      peers.map(peer => peer.address),
    )}
    ${directProbeRules(CABLES[cables[0]].port, isRelayed ? '' : 'ip saddr @peers')}
    ${relayRules(plan.probeAddress, relays ? peers.map(peer => peer.probeAddress) : [], devices)}
    ${pairs.length ? globalnet : ''}
    chain arriving {
      type filter hook prerouting priority mangle;
      iifname != ${devices} accept
      ${clamp('saddr', rangesByMtu)}
      ip saddr @remote ip daddr @own ip daddr != @nodes accept
      ip daddr ${plan.probeAddress} meta l4proto { tcp, udp } th dport ${PROBE_PORT} accept
      ip daddr ${plan.probeAddress} ct direction reply accept
      ${relays && ownPorts.length ? `ip daddr ${plan.probeAddress} ip saddr ${PROBE_RANGE} udp dport { ${ownPorts.join()} } accept` : ''}
      ip daddr ${plan.probeAddress} drop
      ${relays ? `${relayed} accept` : ''}
      counter name "dropped" drop
    }
    chain leaving {
      type filter hook postrouting priority 200;
      ip daddr ${PROBE_RANGE} oifname != "${DEVICE_PREFIX}*" drop
      oifname != ${devices} accept
      ${clamp('daddr', rangesByMtu)}
      ${relays ? `${relayed} ip saddr set ${plan.probeAddress}` : ''}
    }
    chain checks {
      type nat hook postrouting priority ${SNAT_PRIORITY};
      oifname != ${devices} accept
      ip saddr ${plan.probeAddress} snat to ${plan.probeAddress}
      ip saddr @nodes ip daddr ${PROBE_RANGE} meta l4proto { tcp, udp } th dport ${PROBE_PORT} snat to ${plan.probeAddress}
    }
    chain probes {
      type filter hook input priority filter;
      udp dport ${PROBE_PORT} ip saddr != @probers counter drop
    }`;
}
