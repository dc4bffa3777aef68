import { formatQuantity, parseQuantity } from '@atoll/backstage-plugin-atoll-common';
import { isNodeReady, KubeNode } from '@atoll/kube';

/** Each is recognised by its version's suffix, or by a label on its nodes. */
const DISTRIBUTIONS: [string, RegExp][] = [
  ['EKS', /-eks-|^eks\.amazonaws\.com\//],
  ['GKE', /-gke\.|^cloud\.google\.com\/gke-/],
  ['AKS', /^kubernetes\.azure\.com\/cluster$/],
  ['OpenShift', /^node\.openshift\.io\//],
  ['k3s', /\+k3s/],
  ['RKE2', /\+rke2/],
  ['k0s', /\+k0s/],
];

export function describeNodes(version: string, nodes: KubeNode[]) {
  const signs = [
    version,
    ...new Set(nodes.flatMap(node => Object.keys(node.metadata.labels ?? {}))),
  ];
  const sum = (key: string) =>
    nodes.reduce(
      (total, node) => total + (parseQuantity(node.status?.allocatable?.[key] ?? '0') ?? 0n),
      0n,
    );
  const memory = `${sum('memory') / (parseQuantity('1Mi') ?? 1n)}Mi`;
  return {
    distribution:
      DISTRIBUTIONS.find(([, sign]) => signs.some(each => sign.test(each)))?.[0] ?? 'Kubernetes',
    nodes: { total: nodes.length, ready: nodes.filter(isNodeReady).length },
    capacity: { cpu: formatQuantity(sum('cpu')), memory, pods: formatQuantity(sum('pods')) },
  };
}
