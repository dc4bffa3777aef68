import { cidrsOverlap, isInRanges, LocalState } from '@atoll/broker';
import { OVERLAY } from '../kernel/layout';
import { Route } from '../kernel/routingCommands';
import { NodeFacts } from '../runtime/NodeWatch';

export interface RouteInputs {
  node: string;
  /** Every IPv4 address on this node. */
  ownAddresses: string[];
  /** The gateway to send to. */
  leader: { node: string; address: string };
  nodes: NodeFacts[];
  state: Pick<LocalState, 'localPods' | 'localServices' | 'remote' | 'gateways'>;
}

export interface RoutePlan {
  ranges: Pick<LocalState, 'localPods' | 'localServices' | 'remote'>;
  /** The nodes that may send VXLAN here. */
  nodeAddresses: string[];
  /** The nodes that this one may have to send VXLAN to. */
  neighbours: string[];
  toGateway: Route[];
  fromTunnel: Route[];
  /** The source for host-network traffic, since other members route only to the pod ranges. */
  hostSource?: string;
}

/** All but `toGateway` is the same whichever gateway leads, so that a standby is warm. */
export function planRoutes({ node, ownAddresses, leader, nodes, state }: RouteInputs): RoutePlan {
  const nodeAddresses = [...new Set(nodes.map(each => each.address))].sort();
  // A route that covered a node would cut the cluster in two.
  const sparingNodes = (ranges: string[]) =>
    ranges.filter(range => !nodeAddresses.some(address => cidrsOverlap(range, `${address}/32`)));
  const { localPods } = state;
  const remote = sparingNodes(state.remote);

  const { device } = OVERLAY;
  const others = nodes.filter(each => each.name !== node);
  const isGateway =
    state.gateways.some(each => each.node === node) ||
    nodes.some(each => each.name === node && each.isGateway);
  const gateways = state.gateways.filter(each => each.node !== node);
  return {
    ranges: { localPods, localServices: sparingNodes(state.localServices), remote },
    nodeAddresses,
    neighbours: [...new Set([...gateways, ...(isGateway ? others : [])].map(each => each.address))],
    toGateway:
      leader.node === node ? [] : remote.map(cidr => ({ cidr, device, via: leader.address })),
    // Replies go back the way that requests came, which strict reverse-path filtering demands.
    fromTunnel: isGateway
      ? others.flatMap(({ podCidrs, address }) =>
          podCidrs.map(cidr => ({ cidr, device, via: address })),
        )
      : [],
    hostSource: ownAddresses.find(own => isInRanges(localPods, own)),
  };
}
