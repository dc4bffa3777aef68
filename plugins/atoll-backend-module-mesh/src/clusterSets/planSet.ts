import { isIPv4 } from 'node:net';
import { Cluster, ClusterSet, networkOf } from '@atoll/backstage-plugin-atoll-common';
import { MemberSpec, subtractCidrs } from '@atoll/broker';
import { lt } from 'semver';
import { MeshConfig } from '../readMeshConfig';
import { Candidate, MemberPlan, planMembers } from './planMembers';

function toCandidate(cluster: Cluster, cable: ClusterSet['spec']['cable']): Candidate {
  const { name } = cluster.metadata;
  const { dataplane } = cluster.status;
  const { excludeCidrs = [], allowUntested, loadBalancer } = cluster.spec.mesh ?? {};
  const { podCidrs, serviceCidrs } = networkOf(cluster);
  const obstacle = !allowUntested && dataplane?.obstacle;
  return {
    cluster: name,
    // One that has not been inspected yet waits, so that it cannot slip past the checks.
    podCidrs: dataplane || cable === 'none' ? subtractCidrs(podCidrs, excludeCidrs) : [],
    serviceCidrs: subtractCidrs(serviceCidrs, excludeCidrs),
    hosts: new Map([
      ...(dataplane?.nodeAddresses ?? []).map(each => [each, `a node of ${name}`] as const),
      ...(dataplane?.apiAddresses ?? []).map(each => [each, `the API server of ${name}`] as const),
    ]),
    sharesSubnet: dataplane?.sharesSubnet,
    keepsServices: dataplane?.kubeProxy === 'replaced' || undefined,
    objection:
      (obstacle && `${obstacle}. To let ${name} join anyway, set its spec.mesh.allowUntested`) ||
      (loadBalancer && cable === 'vxlan'
        ? `${name} has spec.mesh.loadBalancer, which needs the cable wireguard or ipsec`
        : undefined),
  };
}

/**
 * Earlier agents go by `podCIDR`, and have a device that Calico takes for the node's own. They know
 * nothing of IPsec, load balancers or an order among exporters.
 */
const FIRST_FULL_VERSION = '0.2.0';

export const isEarlyVersion = (version?: string) =>
  Boolean(version && lt(version, FIRST_FULL_VERSION));

function agentsLack(member: MemberSpec, clusters: Cluster[], version?: string): string | undefined {
  if (!isEarlyVersion(version)) return undefined;
  const cluster = clusters.find(each => each.metadata.name === member.cluster);
  const { cni = 'bridge' } = cluster?.status.dataplane ?? {};
  const isPlain = cni === 'bridge' || cluster?.spec.mesh?.allowUntested;
  if (
    isPlain &&
    !member.hosts?.length &&
    !member.unroutedCidrs &&
    !cluster?.spec.mesh?.loadBalancer
  )
    return undefined;
  return `The set's agents are ${version}, and the network of ${member.cluster} needs ${FIRST_FULL_VERSION}. Run "atollctl upgrade --set" first`;
}

/** Plans a set from what the hub knows of all clusters. */
export function planSet(
  spec: ClusterSet['spec'],
  { ranges: joined, agents }: Pick<ClusterSet['status'], 'ranges' | 'agents'>,
  clusters: Cluster[],
  { brokerUrl }: MeshConfig,
): MemberPlan {
  const global = clusters.find(cluster => cluster.spec.role === 'global');
  const configured = URL.parse(brokerUrl ?? '')?.hostname ?? '';
  return planMembers({
    ...spec,
    joined,
    agentsLack: member => agentsLack(member, clusters, agents?.version),
    candidates: spec.clusters
      .flatMap(name => clusters.find(each => each.metadata.name === name) ?? [])
      .map(cluster => toCandidate(cluster, spec.cable)),
    brokerAddresses: [...(global?.status.dataplane?.apiAddresses ?? []), configured].filter(isIPv4),
  });
}
