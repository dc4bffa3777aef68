import { isIPv4 } from 'node:net';
import { ConfigMap, EndpointSlice, KubeNode, KubeObject } from '@atoll/kube';
import { parseDocument } from 'yaml';

export const KUBE_PROXY = { namespace: 'kube-system', name: 'kube-proxy' };
/** On a node, for a CNI that leaves no other sign. */
export const CNI_ANNOTATION = 'atoll.dev/cni';

const TESTED = { cni: ['bridge'], kubeProxy: ['iptables', 'nftables'] };

/** Each is recognised by the name of its DaemonSet, or by an annotation on its nodes. */
const CNIS: [string, RegExp][] = [
  ['cilium', /^(cilium|anetd)$/],
  ['canal', /^(rke2-)?canal$/],
  ['calico', /^calico-node$|^projectcalico\.org\//],
  ['aws-vpc', /^aws-node$/],
  ['azure', /^azure-cns$/],
  ['gke', /^netd$/],
  ['ovn-kubernetes', /^ovnkube-node$/],
  ['antrea', /^antrea-agent$/],
  ['weave', /^weave-net$/],
  ['kube-router', /^kube-router$/],
  ['kindnet', /^kindnet$/],
  ['flannel', /^kube-flannel|^flannel\.alpha\.coreos\.com\//],
];

export interface Dataplane {
  /** Both are missing on a cluster without nodes. */
  cni?: string;
  kubeProxy?: string;
  isDualStack: boolean;
  nodeAddresses: string[];
  apiAddresses: string[];
}

export interface DataplaneSigns {
  kubeProxy?: ConfigMap;
  nodes: KubeNode[];
  daemonSets: KubeObject[];
  /** The slices of the Service `default/kubernetes`. */
  apiServers: EndpointSlice[];
  server?: string;
}

export function kubeProxySetting(
  kubeProxy: ConfigMap | undefined,
  key: string,
): string | undefined {
  const value = parseDocument(kubeProxy?.data?.['config.conf'] ?? '').get(key);
  return typeof value === 'string' ? value : undefined;
}

const onlyIpv4 = (addresses: string[]) => [...new Set(addresses.filter(isIPv4))].sort();

export function detectDataplane({
  kubeProxy,
  nodes,
  daemonSets,
  apiServers,
  server,
}: DataplaneSigns): Dataplane {
  const annotations = nodes.map(node => node.metadata.annotations ?? {});
  const signs = [
    ...daemonSets.map(each => each.metadata.name),
    ...new Set(annotations.flatMap(Object.keys)),
  ];
  const cni =
    CNIS.find(([, sign]) => signs.some(each => sign.test(each)))?.[0] ??
    annotations.map(each => each[CNI_ANNOTATION]).find(Boolean);
  const mode = kubeProxy && (kubeProxySetting(kubeProxy, 'mode') || 'iptables');
  const ranges = [
    ...nodes.flatMap(node => node.spec?.podCIDRs ?? []),
    kubeProxySetting(kubeProxy, 'clusterCIDR') ?? '',
  ];
  return {
    ...(nodes.length && { cni: cni ?? 'unknown', kubeProxy: mode ?? 'unknown' }),
    isDualStack: ranges.some(range => range.includes(':')),
    nodeAddresses: onlyIpv4(
      nodes.flatMap(node => node.status?.addresses ?? []).map(each => each.address),
    ),
    apiAddresses: onlyIpv4([
      ...apiServers.flatMap(slice => slice.endpoints ?? []).flatMap(each => each.addresses),
      URL.parse(server ?? '')?.hostname ?? '',
    ]),
  };
}

/** Says what the mesh is not tested with, or nothing if it is tested with all of it. */
export function untestedPart({ cni, kubeProxy }: Dataplane): string | undefined {
  if (cni && !TESTED.cni.includes(cni)) {
    return `Its CNI is ${cni}, and the mesh is tested only with ${TESTED.cni.join(' and ')}`;
  }
  return kubeProxy && !TESTED.kubeProxy.includes(kubeProxy)
    ? `Its kube-proxy mode is ${kubeProxy}, and the mesh is tested only with ${TESTED.kubeProxy.join(' and ')}`
    : undefined;
}
