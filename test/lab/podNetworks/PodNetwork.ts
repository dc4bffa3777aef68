import { Manifest } from '@atoll/kube';
import { ClusterPlan, NodePlan } from '../state/LabState';

export interface NodeSetting {
  cluster: ClusterPlan;
  node: NodePlan;
  /** Its internal IP. */
  address: string;
  /** On the lab's own subnet. */
  labAddress: string;
  labSubnet: string;
  hostAddress: string;
  kubeconfigPath: string;
  caPath: string;
  apiAddress: string;
  /** Where containerd looks for the CNI's configuration. */
  cniConfigDir: string;
}

/** What a CNI does for a cluster of the lab. */
export interface PodNetwork {
  /** For the node annotation `atoll.dev/cni`, where nothing else would name it. */
  readonly name?: string;
  /** Its nodes have their internal IP in the pod range, and no `podCIDR`. */
  readonly sharesSubnet?: boolean;
  /** Installed before anything else. */
  definitions?(): Promise<Manifest[]>;
  /** What it publishes in its cluster. */
  objects?(cluster: ClusterPlan): Manifest[];
  /** The first of the CNI's plugins. Missing where its daemon writes the configuration. */
  plugin?(setting: NodeSetting): object;
  /** Plugins besides Debian's: the path of each program, by the name that it is called by. */
  programs?(): Record<string, string>;
  bootCommands?(setting: NodeSetting): string[][];
  /** What other nodes route to this one, where no daemon sees to that. */
  routedRange?(node: NodePlan): string;
  /** The commands that run on each node for as long as it does. */
  daemons?(setting: NodeSetting): string[][];
}
