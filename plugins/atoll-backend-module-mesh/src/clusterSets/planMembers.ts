import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { cidrContains, cidrsOverlap, MemberSpec, PROBE_RANGE, routedCidrs } from '@atoll/broker';
import { allocate, DEFAULT_GLOBAL_POOL } from './allocate';

export interface Candidate extends Pick<MemberSpec, 'cluster' | 'podCidrs' | 'serviceCidrs'> {
  /** What no route may cover: its nodes and API servers, by address. */
  hosts?: Map<string, string>;
  /** Why it may not join, unless it has already. */
  objection?: string;
}

export interface MemberInputs extends Pick<
  ClusterSet['spec'],
  'cable' | 'globalnet' | 'globalPool'
> {
  candidates: Candidate[];
  /** Those that have joined, with what they were allocated. */
  joined?: MemberSpec[];
  brokerAddresses?: string[];
}

export interface MemberPlan {
  members: MemberSpec[];
  /** Why each of these is left out. */
  refused: Map<string, string>;
  /** What would keep each of these out, had it not joined already. */
  warnings: Map<string, string>;
  /** Clusters whose pod range is not known. */
  unaddressed: Set<string>;
}

const ownCidrs = (each: Candidate) => [...each.podCidrs, ...each.serviceCidrs];

function overlapOf(
  candidate: Candidate,
  members: MemberSpec[],
  inputs: MemberInputs,
): string | undefined {
  const { cable, globalnet, globalPool = DEFAULT_GLOBAL_POOL } = inputs;
  // Without tunnels, nothing is sent to another cluster's service addresses.
  const routed = cable === 'none' ? (each: Candidate) => each.podCidrs : ownCidrs;
  const remedy =
    cable === 'none'
      ? 'Give them ranges of their own, or use a cable and Globalnet'
      : 'Make the set with globalnet: true, or leave the range out with spec.mesh.excludeCidrs on one of them';
  const taken = [
    ...(cable === 'none' ? [] : [[PROBE_RANGE, ', which the gateways use']]),
    ...(globalnet
      ? [[globalPool, ", Globalnet's pool. Make the set with another spec.globalPool"]]
      : members.flatMap(member =>
          routed(member).map(cidr => [cidr, ` of ${member.cluster}. ${remedy}`]),
        )),
  ];
  return taken.flatMap(([other = '', whose]) =>
    routed(candidate)
      .filter(cidr => cidrsOverlap(cidr, other))
      .map(cidr => `${cidr} of ${candidate.cluster} overlaps ${other}${whose}`),
  )[0];
}

function coveredHost(member: MemberSpec, hosts: [string, string][]): string | undefined {
  const remedy = member.globalCidrs
    ? 'Make the set with another spec.globalPool'
    : `Leave its subnet out with spec.mesh.excludeCidrs on ${member.cluster}`;
  for (const cidr of routedCidrs(member)) {
    const [address, what] = hosts.find(([each]) => cidrContains(cidr, each)) ?? [];
    if (what)
      return `A route to ${cidr} of ${member.cluster} would cover ${what} at ${address}. ${remedy}`;
  }
  return undefined;
}

/** Which of a set's clusters can be routed to, and at which addresses. A newcomer displaces nobody. */
export function planMembers(inputs: MemberInputs): MemberPlan {
  const { candidates, cable, brokerAddresses = [] } = inputs;
  const joined = (inputs.joined ?? []).filter(each =>
    candidates.some(other => other.cluster === each.cluster),
  );
  const hasJoined = ({ cluster }: Candidate) => joined.some(each => each.cluster === cluster);
  const plan: MemberPlan = {
    members: [],
    refused: new Map(),
    warnings: new Map(),
    unaddressed: new Set(),
  };
  const hosts = brokerAddresses.map((address): [string, string] => [address, 'the broker']);

  for (const candidate of candidates.toSorted(
    (a, b) => Number(hasJoined(b)) - Number(hasJoined(a)),
  )) {
    const { cluster } = candidate;
    const member =
      overlapOf(candidate, plan.members, inputs) ??
      allocate(candidate, [...joined, ...plan.members], inputs);
    if (typeof member === 'string') {
      plan.refused.set(cluster, member);
      continue;
    }
    const own = [...(candidate.hosts ?? [])];
    const harm = [
      coveredHost(member, [...hosts, ...own]),
      ...plan.members.map(each => coveredHost(each, own)),
    ];
    const objection =
      cable === 'none'
        ? undefined
        : (harm.find(Boolean) ?? (hasJoined(candidate) ? undefined : candidate.objection));
    if (objection) (hasJoined(candidate) ? plan.warnings : plan.refused).set(cluster, objection);
    if (plan.refused.has(cluster)) continue;
    if (candidate.podCidrs.length) {
      plan.members.push(member);
      hosts.push(...own);
    } else {
      plan.unaddressed.add(cluster);
    }
  }
  return plan;
}
