import { addressAt, isInRanges, sizeOf } from '@atoll/broker';
import { MAX_LISTED } from '../../probes/messages';

export interface Place {
  cidr: string;
  node: string;
}

interface PodAddress {
  address: string;
  node: string;
}

export interface PodMap {
  /** The longest match names an address's node. */
  places: Place[];
  /** A few addresses of pods that are outside the cluster's ranges. */
  strays: string[];
}

export interface Whereabouts {
  /** From the nodes' `podCIDRs`. */
  nodeRanges: Place[];
  /** From the CNI's own records. A CNI that keeps those ignores `podCIDRs`. */
  blocks: Place[];
  /** Of two with one address, the later has it. */
  pods: PodAddress[];
  localPods: string[];
}

/**
 * Ranges cover a pod from its first packet, before Kubernetes shows its address, and the CNI's own
 * addresses on a node too. The pods themselves settle whatever the ranges leave out or get wrong.
 */
export function locatePods({ nodeRanges, blocks, pods, localPods }: Whereabouts): PodMap {
  const ranges = new Map((blocks.length ? blocks : nodeRanges).map(each => [each.cidr, each.node]));
  const lengths = [...new Set([...ranges.keys()].map(cidr => 32 - Math.log2(sizeOf(cidr))))];
  lengths.sort((a, b) => b - a);
  const nodeByRange = (address: string) =>
    lengths.map(bits => ranges.get(`${addressAt(`${address}/${bits}`, 0)}/${bits}`)).find(Boolean);

  const places = new Map(ranges);
  const strays = [];
  for (const [address, node] of new Map(pods.map(pod => [pod.address, pod.node]))) {
    if (!isInRanges(localPods, address)) strays.push(address);
    else if (nodeByRange(address) !== node) places.set(`${address}/32`, node);
  }
  return {
    places: [...places]
      .map(([cidr, node]) => ({ cidr, node }))
      .sort((a, b) => (a.cidr < b.cidr ? -1 : 1)),
    strays: strays.sort().slice(0, MAX_LISTED),
  };
}
