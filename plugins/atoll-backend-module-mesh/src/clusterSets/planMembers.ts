import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import {
  cidrContains,
  cidrsOverlap,
  IPSEC_RANGE,
  isInRanges,
  MemberSpec,
  PROBE_RANGE,
  routedCidrs,
} from '@atoll/broker';
import { allocate, DEFAULT_GLOBAL_POOL } from './allocate';

export interface Candidate extends Pick<MemberSpec, 'cluster' | 'podCidrs' | 'serviceCidrs'> {
  /** Its nodes and API servers, by address. No other member's range may cover one. */
  hosts?: Map<string, string>;
  /** Its pods take their addresses from the nodes' subnets, which only its agents can find. */
  sharesSubnet?: boolean;
  /** Its gateways cannot pass a call on to a Service IP. */
  keepsServices?: boolean;
  /** Why the mesh cannot work there. */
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
  /** Why the set's agents cannot serve that member. */
  agentsLack?: (member: MemberSpec) => string | undefined;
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

type Ranges = Pick<MemberSpec, 'podCidrs' | 'serviceCidrs'>;

const ownCidrs = (each: Ranges) => [...each.podCidrs, ...each.serviceCidrs];

function overlapOf(
  candidate: Candidate,
  members: MemberSpec[],
  inputs: MemberInputs,
): string | undefined {
  const { cable, globalnet, globalPool = DEFAULT_GLOBAL_POOL } = inputs;
  // Without tunnels, nothing is sent to another cluster's service addresses.
  const routed = cable === 'none' ? (each: Ranges) => each.podCidrs : ownCidrs;
  const remedy =
    cable === 'none'
      ? 'Give them ranges of their own, or use a cable and Globalnet'
      : 'Make the set with globalnet: true, or leave the range out with spec.mesh.excludeCidrs on one of them';
  const clashes = (ours: string[], theirs: string[], whose: string) =>
    theirs.flatMap(other =>
      ours
        .filter(cidr => cidrsOverlap(cidr, other))
        .map(cidr => `${cidr} of ${candidate.cluster} overlaps ${other}${whose}`),
    );
  const all = routed(candidate);
  return [
    ...(cable === 'none' ? [] : clashes(all, [PROBE_RANGE], ', which the gateways use')),
    ...(cable === 'ipsec' ? clashes(all, [IPSEC_RANGE], ', which the IPsec cable uses') : []),
    ...(globalnet
      ? clashes(all, [globalPool], ", Globalnet's pool. Make the set with another spec.globalPool")
      : members.flatMap(member => [
          ...clashes(candidate.podCidrs, routed(member), ` of ${member.cluster}. ${remedy}`),
          ...clashes(all, member.podCidrs, ` of ${member.cluster}. ${remedy}`),
        ])),
  ][0];
}

/** What the tunnels leave out of a member's ranges. Exports need neither. */
function exceptionsOf(
  {
    podCidrs,
    serviceCidrs,
    hosts = new Map<string, string>(),
    sharesSubnet,
    keepsServices,
  }: Candidate,
  members: MemberSpec[],
  { cable, globalnet, brokerAddresses = [] }: MemberInputs,
): Pick<MemberSpec, 'unroutedCidrs' | 'hosts'> {
  if (cable === 'none') return {};
  const taken = globalnet ? [] : members.flatMap(member => member.serviceCidrs);
  const unroutedCidrs = serviceCidrs.filter(
    cidr => keepsServices ?? taken.some(other => cidrsOverlap(cidr, other)),
  );
  const amongPods = (addresses: string[]) => addresses.filter(each => isInRanges(podCidrs, each));
  const own = amongPods([...hosts.keys()]);
  return {
    ...(unroutedCidrs.length && { unroutedCidrs }),
    ...((sharesSubnet ?? own.length) && {
      hosts: [...new Set([...own, ...amongPods(brokerAddresses)])].sort(),
    }),
  };
}

function coveredHost(member: MemberSpec, hosts: [string, string][]): string | undefined {
  const remedy = member.globalCidrs
    ? 'Make the set with another spec.globalPool'
    : `Leave its subnet out with spec.mesh.excludeCidrs on ${member.cluster}`;
  for (const cidr of routedCidrs(member)) {
    const [address, what] =
      hosts.find(([each]) => cidrContains(cidr, each) && !member.hosts?.includes(each)) ?? [];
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

  // Whoever keeps its ranges goes first, then whoever has gained one, each in the order of joining.
  function rankOf(candidate: Candidate): number {
    const at = joined.findIndex(each => each.cluster === candidate.cluster);
    const before = joined[at];
    if (!before) return 2 * joined.length;
    const hasGained = ownCidrs(candidate).some(cidr => !ownCidrs(before).includes(cidr));
    return at + (hasGained ? joined.length : 0);
  }

  for (const candidate of candidates.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const { cluster } = candidate;
    const allocated =
      overlapOf(candidate, plan.members, inputs) ??
      allocate(candidate, [...joined, ...plan.members], inputs);
    if (typeof allocated === 'string') {
      plan.refused.set(cluster, allocated);
      continue;
    }
    const member = { ...allocated, ...exceptionsOf(candidate, plan.members, inputs) };
    const own = [...(candidate.hosts ?? [])];
    const harm = [
      coveredHost(member, [...hosts, ...own]),
      ...plan.members.map(each => coveredHost(each, own)),
    ];
    const objection =
      cable === 'none'
        ? undefined
        : (harm.find(Boolean) ?? candidate.objection ?? inputs.agentsLack?.(member));
    if (objection) (hasJoined(candidate) ? plan.warnings : plan.refused).set(cluster, objection);
    if (plan.refused.has(cluster)) continue;
    if (!candidate.podCidrs.length) plan.unaddressed.add(cluster);
    // Its gateways must run before they can tell its subnets.
    if (candidate.podCidrs.length || member.hosts) {
      plan.members.push(member);
      hosts.push(...own);
    }
  }
  return plan;
}
