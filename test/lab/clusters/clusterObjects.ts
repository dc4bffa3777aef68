import { KubeObject } from '@atoll/kube';
import { stringify } from 'yaml';
import { kubeProxyConfig } from '../nodes/nodeFiles';
import { ClusterPlan, NodePlan } from '../state/LabState';

/** The ConfigMap in which kubeadm publishes a cluster's pod range. */
export function kubeProxyConfigMap(plan: ClusterPlan) {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'kube-system', name: 'kube-proxy', labels: { app: 'kube-proxy' } },
    data: { 'config.conf': stringify(kubeProxyConfig(plan)) },
  } satisfies KubeObject & { data: object };
}

/** Made before the kubelet starts, so that the pod range is the one that the node routes. */
export function nodeObject({ name, gateway, podCidr }: NodePlan) {
  const labels: Record<string, string> = gateway ? { 'atoll.dev/gateway': 'true' } : {};
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec: { podCIDR: podCidr, podCIDRs: [podCidr] },
  } satisfies KubeObject & { spec: object };
}
