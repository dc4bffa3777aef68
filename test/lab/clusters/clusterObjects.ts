import { ConfigMap, KubeNode } from '@atoll/kube';
import { stringify } from 'yaml';
import { LabNode } from '../nodes/LabNode';
import { kubeProxyConfig } from '../nodes/nodeFiles';
import { PodNetwork } from '../podNetworks/PodNetwork';
import { ClusterPlan } from '../state/LabState';

/** The ConfigMap in which kubeadm publishes a cluster's pod range. */
export function kubeProxyConfigMap(plan: ClusterPlan) {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'kube-system', name: 'kube-proxy', labels: { app: 'kube-proxy' } },
    data: { 'config.conf': stringify(kubeProxyConfig(plan)) },
  } satisfies ConfigMap;
}

/** Made before the kubelet starts, so that it has the lab's pod range and kube-proxy can go first. */
export function nodeObject(
  { name, gateway, podCidr, address, labels: given }: LabNode,
  network: PodNetwork,
) {
  const labels = { ...given, ...(gateway && { 'atoll.dev/gateway': 'true' }) };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    // No DaemonSet installs the lab's CNI, so the node names it.
    metadata: {
      name,
      labels,
      annotations: network.name ? { 'atoll.dev/cni': network.name } : undefined,
    },
    spec: network.sharesSubnet ? {} : { podCIDR: podCidr, podCIDRs: [podCidr] },
    status: { addresses: [{ type: 'InternalIP', address }] },
  } satisfies KubeNode;
}
