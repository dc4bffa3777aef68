import { isIPv4 } from 'node:net';
import { detectCni, ignoresPolicies } from './detectCni';
import { detectPodRanges, onlyIpv4 } from './detectPodRanges';
import { findObstacle, replacesKubeProxy } from './findObstacle';
import { kubeProxySettings } from './kubeProxySettings';
import { NetworkFacts } from './NetworkSigns';

export interface Dataplane {
  /** Both are missing on a cluster without nodes. */
  cni?: string;
  /** Its mode, `replaced` by the CNI, or `unknown`. */
  kubeProxy?: string;
  sharesSubnet?: boolean;
  obstacle?: string;
  ignoresPolicies?: boolean;
  isDualStack: boolean;
  nodeAddresses: string[];
  apiAddresses: string[];
}

export interface ClusterAddresses {
  serviceCidrs?: string[];
  /** Of its API servers. Names and IPv6 addresses are left out. */
  apiHosts?: string[];
}

const ipv4Hosts = (addresses: string[]) => [...new Set(addresses.filter(isIPv4))].sort();

/** A cluster's ranges, and what joining a mesh depends on. */
export function describeNetwork(
  facts: NetworkFacts,
  { serviceCidrs = [], apiHosts = [] }: ClusterAddresses = {},
): { network: { podCidrs: string[]; serviceCidrs: string[] }; dataplane: Dataplane } {
  const { nodes } = facts;
  const found = detectPodRanges(facts);
  const ranges = found === 'subnet' ? [] : found;
  const kubeProxy = replacesKubeProxy(facts) ? 'replaced' : kubeProxySettings(facts).mode;
  const obstacle = findObstacle(facts);
  return {
    network: { podCidrs: onlyIpv4(ranges), serviceCidrs: onlyIpv4(serviceCidrs) },
    dataplane: {
      ...(nodes.length && {
        cni: detectCni(facts) ?? 'unknown',
        kubeProxy: kubeProxy ?? 'unknown',
      }),
      ...(found === 'subnet' && { sharesSubnet: true }),
      ...(obstacle && { obstacle }),
      ...(ignoresPolicies(facts) && { ignoresPolicies: true }),
      isDualStack: [...ranges, ...serviceCidrs].some(range => range.includes(':')),
      nodeAddresses: ipv4Hosts(
        nodes.flatMap(node => node.status?.addresses ?? []).map(each => each.address),
      ),
      apiAddresses: ipv4Hosts(apiHosts),
    },
  };
}
