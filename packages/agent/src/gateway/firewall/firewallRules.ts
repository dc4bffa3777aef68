import { PROBE_RANGE } from '@atoll/broker';
import { addressSet, nftSet } from '../../kernel/NftTable';
import { Openings, Target } from './planOpenings';

function targetSet(name: string, targets: Target[]): string {
  const elements = targets.map(
    ({ address, protocol, port }) => `${address} . ${PROTOCOLS[protocol]} . ${port}`,
  );
  return nftSet(name, 'ipv4_addr . inet_proto . inet_service', [...new Set(elements)].sort());
}

// The image has no /etc/protocols.
const PROTOCOLS: Record<string, number> = { TCP: 6, UDP: 17, SCTP: 132 };

/**
 * Every packet is judged, not only a connection's first. So a standby admits a connection that it
 * has never seen, and a revoked grant cuts those that are open. It runs ahead of kube-proxy, and so
 * sees the address that the sender chose.
 */
export function firewallRules({ served, called }: Openings, device: string): string {
  const sets = served.map(
    ({ callers, targets }, n) =>
      `${addressSet(`callers${n}`, callers)}\n${targetSet(`served${n}`, targets)}`,
  );
  const rules = served.map(
    (_, n) => `ip saddr @callers${n} ip daddr . meta l4proto . th dport @served${n} accept`,
  );
  const isReply = 'ip saddr . meta l4proto . th sport @called';
  return `
    ${sets.join('\n')}
    ${targetSet('called', called)}
    chain admit {
      type filter hook prerouting priority -140;
      iifname != "${device}" accept
      ${rules.join('\n')}
      tcp flags & (syn | ack) != syn ${isReply} accept
      ct direction reply ${isReply} accept
      meta l4proto icmp ct state related accept
      ip daddr ${PROBE_RANGE} accept
      counter name "dropped" drop
    }`;
}
