import { CallRules, PROBE_RANGE } from '@atoll/broker';
import { CABLE_DEVICES, CHECKED_TTL, OVERLAY, STAMPS, VOUCHED_TTL } from '../../kernel/layout';
import { anyDevice, DESTINATION, SOURCE, TARGET_TYPE, TO_NO_PORT } from '../../kernel/nft';
import { addressSet, nftSet } from '../../kernel/NftTable';

const targetSet = (name: string, rules: { targets: string[] }[]) =>
  nftSet(name, TARGET_TYPE, [...new Set(rules.flatMap(each => each.targets))].sort());

/**
 * Every packet is judged, not only a connection's first. So a standby admits a connection that it
 * has never seen, and a revoked grant cuts those that are open. It runs ahead of kube-proxy, and so
 * sees the address that the sender chose.
 *
 * The caller's node tells projects apart, and a true reply from one that only poses as one. What comes
 * from a node that does not do that, as under an older agent, reaches only what is open to all.
 * So does what comes from a gateway without this table. A gateway's record tells that too late, since
 * an older agent replaces the table before it writes the record.
 *
 * @param remote The other members' pod ranges.
 */
export function firewallRules({ served, called }: CallRules, remote: string[]): string {
  // Endpoints with the same consumers share a rule, so rules do not grow with services.
  const groups = [
    ...Map.groupBy(served, each => `${each.isLimited} ${each.callers.join()}`).values(),
  ];
  const sets = groups.map(
    (group, n) =>
      `${addressSet(`callers${n}`, group[0]?.callers ?? [])}\n${targetSet(`served${n}`, group)}`,
  );
  const rules = groups.map(([first], n) => {
    const proof = first?.isLimited ? `ip ttl ${VOUCHED_TTL}` : '';
    return `ip saddr @callers${n} ${proof} ${DESTINATION} @served${n} accept`;
  });
  const replies = groups.map((_, n) => `${SOURCE} @served${n} return`);
  const open = called.filter(({ admits }) => admits.some(each => !each.project));
  const tunnels = anyDevice(CABLE_DEVICES);
  const unlessChecked = `meta priority != ${STAMPS.checked} jump unchecked`;
  const vouch = `oifname ${tunnels} ${DESTINATION} @called ip ttl set ${VOUCHED_TTL}`;
  return `
    ${sets.join('\n')}
    ${targetSet('called', called)}
    ${targetSet('open', open)}
    ${addressSet('remote', remote)}
    chain unchecked {
      ip daddr != @remote return
      ${DESTINATION} @open return
      ${DESTINATION} @called drop
      ${replies.join('\n')}
      ${TO_NO_PORT}
    }
    chain from-nodes {
      type filter hook prerouting priority -140;
      iifname "${OVERLAY.device}" ${unlessChecked}
      udp dport ${OVERLAY.port} ip ttl ${CHECKED_TTL.least}-${CHECKED_TTL.sent} meta priority set ${STAMPS.checked}
    }
    chain from-own-pods {
      type filter hook forward priority -5;
      oifname ${tunnels} iifname != "${OVERLAY.device}" ${unlessChecked}
      ${vouch}
    }
    chain from-own-node {
      type filter hook output priority -5;
      oifname ${tunnels} ${unlessChecked}
      ${vouch}
    }
    chain admit {
      type filter hook prerouting priority -140;
      iifname != ${tunnels} accept
      ${rules.join('\n')}
      tcp flags & (syn | ack) != syn ${SOURCE} @called accept
      ct direction reply ${SOURCE} @called accept
      meta l4proto icmp ct state related accept
      ip daddr ${PROBE_RANGE} accept
      counter name "dropped" drop
    }`;
}
