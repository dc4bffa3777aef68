import { Cluster, ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { GatewaySpec, ReportSpec, TunnelReportSpec } from '@atoll/broker';
import { tunnelProblem } from '@atoll/diagnosis';
import { MemberPlan } from './planMembers';

export interface MemberFacts {
  plan: MemberPlan;
  /** What the installation of each cluster's agents waits for. */
  waiting: Map<string, string>;
  clusters: Cluster[];
  gateways: GatewaySpec[];
  tunnels: TunnelReportSpec[];
  reports: ReportSpec[];
  epoch: string;
}

/** Each member, and each cluster that is still leaving, with the first thing that it lacks. */
export function memberStates({ spec }: ClusterSet, facts: MemberFacts) {
  const { plan, waiting, clusters, reports, epoch } = facts;
  const routed = plan.members.map(member => member.cluster);
  return [...new Set([...spec.clusters, ...waiting.keys()])].map(name => {
    const report = reports.find(each => each.cluster === name);
    const problem = [
      plan.refused.get(name) ?? plan.warnings.get(name),
      plan.unaddressed.has(name) && 'Its pod range is not known. Set spec.network.podCidrs',
      waiting.get(name),
      spec.cable !== 'none' && tunnelProblem(name, routed, facts),
      report?.epoch !== epoch && 'Its discovery agent has not published its exports yet',
      report?.dns.problem && `DNS: ${report.dns.problem}`,
    ].find(Boolean);
    const isDualStack = clusters.find(each => each.metadata.name === name)?.status.dataplane
      ?.isDualStack;
    const joined = isDualStack ? 'Joined with its IPv4 ranges. The mesh carries no IPv6' : 'Joined';
    return { name, ready: !problem, message: problem || joined };
  });
}
