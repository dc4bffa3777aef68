import { isIPv4 } from 'node:net';
import { Cluster, ClusterSet, networkOf } from '@atoll/backstage-plugin-atoll-common';
import { MemberSpec, subtractCidrs } from '@atoll/broker';
import { untestedPart } from '@atoll/onboarding';
import { MeshConfig } from '../readMeshConfig';
import { Candidate, MemberPlan, planMembers } from './planMembers';

function toCandidate(cluster: Cluster, cable: ClusterSet['spec']['cable']): Candidate {
  const { name } = cluster.metadata;
  const { dataplane } = cluster.status;
  const { excludeCidrs = [], allowUntested } = cluster.spec.mesh ?? {};
  const { podCidrs, serviceCidrs } = networkOf(cluster);
  const untested = dataplane && !allowUntested && untestedPart(dataplane);
  return {
    cluster: name,
    // One that has not been inspected yet waits, so that it cannot slip past the checks.
    podCidrs: dataplane || cable === 'none' ? subtractCidrs(podCidrs, excludeCidrs) : [],
    serviceCidrs: subtractCidrs(serviceCidrs, excludeCidrs),
    hosts: new Map([
      ...(dataplane?.nodeAddresses ?? []).map(each => [each, `a node of ${name}`] as const),
      ...(dataplane?.apiAddresses ?? []).map(each => [each, `the API server of ${name}`] as const),
    ]),
    objection: untested
      ? `${untested}. To let ${name} join anyway, set its spec.mesh.allowUntested`
      : undefined,
  };
}

/** Plans a set from what the hub knows of all clusters. */
export function planSet(
  spec: ClusterSet['spec'],
  joined: MemberSpec[] | undefined,
  clusters: Cluster[],
  { brokerUrl }: MeshConfig,
): MemberPlan {
  const global = clusters.find(cluster => cluster.spec.role === 'global');
  const configured = URL.parse(brokerUrl ?? '')?.hostname ?? '';
  return planMembers({
    ...spec,
    joined,
    candidates: spec.clusters
      .flatMap(name => clusters.find(each => each.metadata.name === name) ?? [])
      .map(cluster => toCandidate(cluster, spec.cable)),
    brokerAddresses: [...(global?.status.dataplane?.apiAddresses ?? []), configured].filter(isIPv4),
  });
}
