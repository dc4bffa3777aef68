import { isIPv4 } from 'node:net';
import { cidrContains, cidrsOverlap, normalizeCidr } from '@atoll/broker';
import { KubeNode } from '@atoll/kube';
import { z } from 'zod';
import { MeshRanges } from '../gateway/meshRanges';
import { OVERLAY } from '../kernel/layout';
import { Route } from '../kernel/syncRouteTable';

export interface RouteInputs {
  node: string;
  /** Every IPv4 address on this node. */
  ownAddresses: string[];
  activeGateway: string;
  nodes: KubeNode[];
  ranges: MeshRanges;
}

export interface RoutePlan {
  ranges: MeshRanges;
  /** The nodes that may send VXLAN here. */
  nodeAddresses: string[];
  /** The nodes that this one sends VXLAN to. */
  neighbours: string[];
  toGateway: Route[];
  fromTunnel: Route[];
  /** The source for host-network traffic, since other members route only to the pod ranges. */
  hostSource?: string;
}

const cidr = z.cidrv4();

const addressOf = (node: KubeNode) =>
  node.status?.addresses?.find(each => each.type === 'InternalIP' && isIPv4(each.address))?.address;

const podCidrsOf = (node: KubeNode) =>
  (node.spec?.podCIDRs ?? []).filter(each => cidr.safeParse(each).success).map(normalizeCidr);

/** `undefined` when the active gateway's address is unknown. */
export function planRoutes(inputs: RouteInputs): RoutePlan | undefined {
  const nodes = inputs.nodes.flatMap(node => {
    const address = addressOf(node);
    return address ? [{ name: node.metadata.name, address, podCidrs: podCidrsOf(node) }] : [];
  });
  const gateway = nodes.find(node => node.name === inputs.activeGateway);
  if (!gateway) return undefined;

  const nodeAddresses = [...new Set(nodes.map(node => node.address))].sort();
  const localPods = inputs.ranges.localPods.map(normalizeCidr);
  // A route that covered a node would cut the cluster in two.
  const sparingNodes = (ranges: string[]) =>
    ranges
      .map(normalizeCidr)
      .filter(range => !nodeAddresses.some(address => cidrsOverlap(range, `${address}/32`)));
  const remote = sparingNodes(inputs.ranges.remote);

  const { device } = OVERLAY;
  const isActive = gateway.name === inputs.node;
  const others = nodes.filter(node => node.name !== inputs.node);
  return {
    ranges: { localPods, localServices: sparingNodes(inputs.ranges.localServices), remote },
    nodeAddresses,
    neighbours: isActive ? others.map(node => node.address) : [gateway.address],
    toGateway: isActive ? [] : remote.map(range => ({ cidr: range, device, via: gateway.address })),
    // Replies go back the way that requests came, which strict reverse-path filtering demands.
    fromTunnel: isActive
      ? others.flatMap(node =>
          node.podCidrs.map(each => ({ cidr: each, device, via: node.address })),
        )
      : [],
    hostSource: inputs.ownAddresses.find(own => localPods.some(range => cidrContains(range, own))),
  };
}
