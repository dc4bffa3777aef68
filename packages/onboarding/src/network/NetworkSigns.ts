import { ConfigMap, KubeNode, KubeObject } from '@atoll/kube';

export const KUBE_PROXY = { namespace: 'kube-system', name: 'kube-proxy' };

/** What is read of every cluster. */
export interface NetworkSigns {
  nodes: KubeNode[];
  /** Their metadata is enough. */
  daemonSets: KubeObject[];
  kubeProxy?: ConfigMap;
}

/** What is read only of a cluster whose signs point to it. */
export interface NetworkSettings {
  /** kube-proxy's configuration file and command line, where kubeadm's ConfigMap has none. */
  proxy?: { config?: string; command?: string };
  calico?: { pools: string[]; hasBlocks: boolean; usesEbpf: boolean };
  cilium?: { config: Record<string, string>; nodeRanges: string[] };
  kubeRouter?: { command: string };
  awsNode?: { command: string };
  openShift?: { podCidrs: string[]; ipForwarding?: string };
}

export type NetworkFacts = NetworkSigns & NetworkSettings;
