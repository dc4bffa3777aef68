import { cidrContains, isInRanges, LocalState, PROBE_RANGE } from '@atoll/broker';
import { OVERLAY } from '../kernel/layout';
import { passOver, Route } from '../kernel/routingCommands';
import { NodeFacts } from '../runtime/NodeWatch';
import { Place } from './pods/locatePods';

export interface RouteInputs {
  node: string;
  /** Every IPv4 address on this node, and the subnets that it shares with other machines. */
  own: { addresses: string[]; subnets: string[] };
  /** The gateway to send to. */
  leader: { node: string; address: string };
  nodes: NodeFacts[];
  /** Where the cluster's pods are. */
  places: Place[];
  /** The node has its rules for calls. */
  hasRules?: boolean;
  state: Omit<LocalState, 'network' | 'unreachable'>;
}

export interface RoutePlan {
  ranges: Pick<LocalState, 'localPods' | 'localServices' | 'remote'> & { outside: string[] };
  /** The nodes that may send VXLAN here. */
  nodeAddresses: string[];
  /** The nodes that this one may have to send VXLAN to. */
  neighbours: string[];
  subnets: string[];
  /** It may have tunnels. */
  isGateway: boolean;
  toGateway: Route[];
  fromTunnel: Route[];
  /** For the nodes' probes of remote gateways, and for the answers. */
  checks: Route[];
  /** The source for host-network traffic, since other members route only to the pod ranges. */
  hostSource?: string;
  /** Packets from and to other members must pass the rules for calls. */
  isGuarded: boolean;
}

export const isGateway = (node: string, { nodes, state }: Pick<RouteInputs, 'nodes' | 'state'>) =>
  state.gateways.some(each => each.node === node) ||
  nodes.some(each => each.name === node && each.isGateway);

/** Replies go back the way that requests came, which strict reverse-path filtering demands. */
function routesToPods({ node, nodes, places, state }: RouteInputs): Route[] {
  const addresses = new Map(nodes.map(each => [each.name, each.address]));
  const routes = places.flatMap(({ cidr, node: owner }): Route | [] => {
    const via = addresses.get(owner);
    if (!via) return [];
    return owner === node ? { cidr, type: 'throw' } : { cidr, device: OVERLAY.device, via };
  });
  // What else is in a shared subnet, such as a database, is not the mesh's to reach.
  const rest = (state.sharesSubnet ? state.localPods : [])
    .filter(cidr => !places.some(place => place.cidr === cidr))
    .map((cidr): Route => ({ cidr, type: 'blackhole' }));
  return [...routes, ...rest];
}

/** Only the routes to the leader differ with the gateway that leads, so that a standby is warm. */
export function planRoutes(inputs: RouteInputs): RoutePlan {
  const { node, own, leader, nodes, state } = inputs;
  const nodeAddresses = [...new Set(nodes.map(each => each.address))].sort();
  // A route that covered a node would cut the cluster in two.
  const sparingNodes = (ranges: string[]) =>
    ranges.filter(range => !nodeAddresses.some(address => cidrContains(range, address)));
  const { localPods, outside = [] } = state;
  const remote = sparingNodes(state.remote);

  const { device } = OVERLAY;
  const forwards = isGateway(node, inputs);
  const served = forwards ? nodes.filter(each => each.name !== node).map(each => each.address) : [];
  const gateways = state.gateways.filter(each => each.node !== node).map(each => each.address);
  const leads = leader.node === node;
  const toLeader = (cidr: string): Route => ({ cidr, device, via: leader.address });
  return {
    ranges: { localPods, localServices: sparingNodes(state.localServices), remote, outside },
    nodeAddresses,
    neighbours: [...new Set([...gateways, ...served])],
    subnets: own.subnets,
    isGateway: forwards,
    isGuarded: Boolean(state.guardsCalls && inputs.hasRules),
    toGateway: leads ? [] : [...outside.map(passOver), ...remote.map(toLeader)],
    fromTunnel: forwards ? routesToPods(inputs) : [],
    checks: [
      ...(leads ? [] : [toLeader(PROBE_RANGE)]),
      ...[...new Set(served)].map(via => ({ cidr: `${via}/32`, device, via })),
    ],
    hostSource: own.addresses.find(
      each =>
        isInRanges(localPods, each) &&
        !isInRanges(own.subnets, each) &&
        !nodeAddresses.includes(each),
    ),
  };
}
