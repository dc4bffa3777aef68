import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { GatewaySpec, ReportSpec } from '@atoll/broker';
import { MemberPlan } from './planMembers';
import { tunnelProblem } from './tunnelProblem';

export interface MemberFacts {
  plan: MemberPlan;
  /** What the installation of each cluster's agents waits for. */
  waiting: Map<string, string>;
  gateways: GatewaySpec[];
  reports: ReportSpec[];
  epoch: string;
}

/** Each member, and each cluster that is still leaving, with the first thing that it lacks. */
export function memberStates({ spec }: ClusterSet, facts: MemberFacts) {
  const { plan, waiting, gateways, reports, epoch } = facts;
  const routed = plan.members.map(member => member.cluster);
  return [...new Set([...spec.clusters, ...waiting.keys()])].map(name => {
    const report = reports.find(each => each.cluster === name);
    const problem = [
      plan.overlapping.get(name),
      plan.unaddressed.has(name) && 'Its pod range is not known. Set spec.network.podCidrs',
      waiting.get(name),
      spec.cable !== 'none' && tunnelProblem(name, routed, gateways),
      report?.epoch !== epoch && 'Its discovery agent has not published its exports yet',
      report?.dns.problem && `DNS: ${report.dns.problem}`,
    ].find(Boolean);
    return { name, ready: !problem, message: problem || 'Joined' };
  });
}
