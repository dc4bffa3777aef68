import { Cluster, ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import {
  activeGateway,
  cablesOf,
  GatewaySpec,
  isInRanges,
  membersWithoutProjects,
  ReportSpec,
  TunnelStates,
} from '@atoll/broker';
import { nodeProblem, tunnelProblem } from '@atoll/diagnosis';
import { MemberPlan } from './planMembers';

export interface MemberFacts {
  plan: MemberPlan;
  /** What the installation of each cluster's agents waits for. */
  waiting: Map<string, string>;
  clusters: Cluster[];
  gateways: GatewaySpec[];
  tunnels: TunnelStates[];
  reports: ReportSpec[];
  epoch: string;
}

type Member = NonNullable<ClusterSet['status']['members']>[number];

function rangeProblem(
  name: string,
  { plan }: MemberFacts,
  cluster?: Cluster,
  tunnels?: TunnelStates,
) {
  const member = plan.members.find(each => each.cluster === name);
  if (plan.unaddressed.has(name)) {
    return member
      ? "Its agents have not reported the nodes' subnets yet"
      : 'Its pod range is not known. Set spec.network.podCidrs';
  }
  const meant = [...(member?.podCidrs ?? []), ...(cluster?.spec.mesh?.excludeCidrs ?? [])];
  const stray = tunnels?.nodes?.strays.find(address => !isInRanges(meant, address));
  return (
    stray &&
    `The pod at ${stray} is outside its pod ranges, and reaches no other member. Name all of them in spec.network.podCidrs, or that one in spec.mesh.excludeCidrs`
  );
}

function joinedMessage(name: string, { plan }: MemberFacts, cluster?: Cluster): string {
  const unrouted = plan.members.find(each => each.cluster === name)?.unroutedCidrs;
  return [
    cluster?.status.dataplane?.isDualStack
      ? 'Joined with its IPv4 ranges. The mesh carries no IPv6'
      : 'Joined',
    ...(unrouted
      ? [`Its Service range ${unrouted.join(', ')} is not routed, which exports do not need`]
      : []),
  ].join('. ');
}

/** Each member, and each cluster that is still leaving, with the first thing that it lacks and what is broken there. */
export function memberStates({ spec }: ClusterSet, facts: MemberFacts): Member[] {
  const { plan, waiting, clusters, reports, epoch } = facts;
  const routed = plan.members.map(member => member.cluster);
  const hasCable = spec.cable !== 'none';
  const tooOld = spec.network === 'exports-only' ? membersWithoutProjects(facts.gateways) : [];
  return [...new Set([...spec.clusters, ...waiting.keys()])].map(name => {
    const cluster = clusters.find(each => each.metadata.name === name);
    const report = reports.find(each => each.cluster === name);
    const tunnels = hasCable ? facts.tunnels.find(each => each.cluster === name) : undefined;
    const dns = report?.dns.problem;
    const ranges = rangeProblem(name, facts, cluster, tunnels);
    const active = activeGateway(facts.gateways, name);
    const lack = [
      plan.refused.get(name) ?? plan.warnings.get(name),
      !routed.includes(name) && ranges,
      waiting.get(name),
      hasCable && tunnelProblem(name, routed, facts),
      hasCable &&
        active &&
        cablesOf(active)[0] !== spec.cable &&
        `Its gateway has not taken up the cable ${spec.cable} yet`,
      ranges,
      // The gateway's own record may tell of a tunnel before its report does.
      hasCable &&
        routed.length > 1 &&
        !tunnels?.connections.some(each => each.state === 'Connected') &&
        'Its gateway has not reported on its nodes yet',
      report?.epoch !== epoch && 'Its discovery agent has not published its exports yet',
    ].find(Boolean);
    const problem = [lack, nodeProblem(tunnels), dns && `DNS: ${dns}`].filter(Boolean).join('. ');

    // A node that is merely silent goes on forwarding.
    const nodes = nodeProblem(tunnels, ['Cut']);
    const down = (tunnels?.connections ?? [])
      .filter(({ state }) => state !== 'Connected' && state !== 'Connecting')
      .map(each => each.cluster);
    const faults = { dns, nodes, tunnels: down.length ? down : undefined };
    return {
      ...{ name, ready: !problem, message: problem || joinedMessage(name, facts, cluster) },
      ...(tooOld.includes(name) && { predatesProjects: true }),
      ...(Object.values(faults).some(Boolean) && { faults }),
    };
  });
}
