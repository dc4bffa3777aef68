import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { cidrsOverlap, MemberSpec, normalizeCidr } from '@atoll/broker';

export interface MemberPlan {
  members: MemberSpec[];
  /** Clusters whose ranges clash with those of one that is listed earlier. */
  overlapping: Map<string, string>;
  /** Clusters whose pod range is not known. */
  unaddressed: Set<string>;
}

/** Which of a set's clusters can be routed to. */
export function planMembers(
  cable: ClusterSet['spec']['cable'],
  clusters: MemberSpec[],
): MemberPlan {
  // Without tunnels, nothing is sent to another cluster's service addresses.
  const routed = (each: MemberSpec) => [
    ...each.podCidrs,
    ...(cable === 'none' ? [] : each.serviceCidrs),
  ];
  const plan: MemberPlan = { members: [], overlapping: new Map(), unaddressed: new Set() };

  for (const { cluster, podCidrs, serviceCidrs } of clusters) {
    const candidate = {
      cluster,
      podCidrs: podCidrs.map(normalizeCidr),
      serviceCidrs: serviceCidrs.map(normalizeCidr),
    };
    const [clash] = plan.members.flatMap(member =>
      routed(member).flatMap(taken =>
        routed(candidate)
          .filter(cidr => cidrsOverlap(cidr, taken))
          .map(cidr => `${cidr} of ${cluster} overlaps ${taken} of ${member.cluster}`),
      ),
    );
    if (clash) plan.overlapping.set(cluster, clash);
    else if (!podCidrs.length) plan.unaddressed.add(cluster);
    else plan.members.push(candidate);
  }
  return plan;
}
