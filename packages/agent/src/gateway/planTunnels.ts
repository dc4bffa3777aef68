import { activeGateway, cidrsOverlap, GatewaySpec, MemberSpec, normalizeCidr } from '@atoll/broker';
import { MeshRanges } from './meshRanges';

export interface TunnelInputs {
  cluster: string;
  /** This node's. */
  address: string;
  members: MemberSpec[];
  gateways: GatewaySpec[];
}

export interface Peer {
  cluster: string;
  publicKey: string;
  endpoint: string;
  active: boolean;
  allowedIps: string[];
}

export interface TunnelPlan {
  peers: Peer[];
  ranges: MeshRanges;
  /** Other members' ranges that are not routed, because that would cut something else off. */
  refused: string[];
}

const rangesOf = (member: MemberSpec) =>
  [...member.podCidrs, ...member.serviceCidrs].map(normalizeCidr);

/** `undefined` when the member list lacks this cluster, and so cannot be the whole truth. */
export function planTunnels(inputs: TunnelInputs): TunnelPlan | undefined {
  const { cluster, address, members, gateways } = inputs;
  const self = members.find(member => member.cluster === cluster);
  if (!self) return undefined;

  const ranges: MeshRanges = {
    localPods: self.podCidrs.map(normalizeCidr),
    localServices: self.serviceCidrs.map(normalizeCidr),
    remote: [],
  };
  const plan: TunnelPlan = { peers: [], ranges, refused: [] };
  const taken = [...rangesOf(self), `${address}/32`];
  const keys = new Set(gateways.filter(each => each.cluster === cluster).map(g => g.publicKey));

  for (const member of members.filter(each => each.cluster !== cluster)) {
    const routed: string[] = [];
    for (const range of rangesOf(member)) {
      const clash = taken.find(other => cidrsOverlap(range, other));
      if (clash) {
        plan.refused.push(`${range} of ${member.cluster} overlaps ${clash}`);
      } else {
        routed.push(range);
        taken.push(range);
      }
    }
    ranges.remote.push(...routed);

    // WireGuard knows a peer by its key, so a key counts once; the active gateway has first claim.
    const leader = activeGateway(gateways, member.cluster);
    const own = gateways.filter(each => each.cluster === member.cluster);
    for (const gateway of leader ? [leader, ...own] : own) {
      if (keys.has(gateway.publicKey)) continue;
      keys.add(gateway.publicKey);
      plan.peers.push({
        cluster: member.cluster,
        publicKey: gateway.publicKey,
        endpoint: `${gateway.address}:${gateway.port}`,
        active: gateway === leader,
        allowedIps: gateway === leader ? routed : [],
      });
    }
  }
  return plan;
}
