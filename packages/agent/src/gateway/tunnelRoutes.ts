import { CableName, PROBE_RANGE } from '@atoll/broker';
import { CABLES, OVERLAY, PORTS, ROUTE_TABLES, RULE_PRIORITIES } from '../kernel/layout';
import { Network } from '../kernel/readNetwork';
import { passOver, Route, RouteTable } from '../kernel/routingCommands';
import { Cable } from './cables/Cable';
import { Links } from './paths/Links';
import { Path } from './paths/Paths';
import { Peer, TunnelPlan } from './planTunnels';

export interface RouteInputs {
  plan: TunnelPlan;
  paths: Path[];
  links: Pick<Links, 'wanted' | 'cableOf' | 'isTrying'>;
  /** Those whose device is there. */
  cables: Cable[];
  /** The largest packet that leaves the node whole. */
  mtu: number;
}

const cableOfPath = ({ leader }: Path, { links }: Pick<RouteInputs, 'links'>) =>
  leader ? links.cableOf(leader) : links.wanted;

/** The largest packet that reaches that member. */
export function mtuOfPath(path: Path, inputs: Pick<RouteInputs, 'links' | 'mtu'>): number {
  const widest = inputs.mtu - CABLES[cableOfPath(path, inputs)].overhead;
  return Math.min(path.liveness?.mtu ?? widest, widest);
}

function routeBy(name: CableName, { cables }: RouteInputs, to: Peer | undefined, route: Route) {
  const cable = cables.find(each => each.name === name);
  return cable ? [{ ...route, device: CABLES[name].device, via: to && cable.nextHop(to) }] : [];
}

const toPeer = (peer: Peer, cable: CableName, inputs: RouteInputs) =>
  routeBy(cable, inputs, peer, {
    cidr: `${peer.probeAddress}/32`,
    source: inputs.plan.probeAddress,
  });

/** Those that change with a failover, or with a tunnel's move to another cable. */
export function memberRoutes(inputs: RouteInputs): Route[] {
  return inputs.paths.flatMap(path => {
    const [cable, mtu] = [cableOfPath(path, inputs), mtuOfPath(path, inputs)];
    const limit = mtu < inputs.mtu - CABLES[cable].overhead ? mtu : undefined;
    return [
      ...path.peers.flatMap(peer => toPeer(peer, inputs.links.cableOf(peer), inputs)),
      ...path.ranges.flatMap(cidr => routeBy(cable, inputs, path.leader, { cidr, mtu: limit })),
    ];
  });
}

export function tunnelTables(inputs: RouteInputs, { rules }: Network): RouteTable[] {
  const { plan, paths, links, cables } = inputs;
  // Ahead of the route agent's rule, wherever that is, a standby would use its own tunnels.
  const toGateway = rules.find(each => each.table === `${ROUTE_TABLES.toGateway}`)?.priority ?? 0;
  const peers = paths.flatMap(path => path.peers);
  const isChanging = peers.some(peer => links.isTrying(peer));
  const trial = { priority: RULE_PRIORITIES.trials, to: PROBE_RANGE };
  return [
    {
      id: ROUTE_TABLES.toTunnel,
      routes: [
        ...plan.outside.map(passOver),
        ...cables.flatMap(cable => cable.routes ?? []),
        ...memberRoutes(inputs),
      ],
      rules: [
        { priority: RULE_PRIORITIES.fromOverlay, incoming: OVERLAY.device },
        { priority: Math.max(RULE_PRIORITIES.toTunnel, toGateway + 1) },
      ],
    },
    {
      id: ROUTE_TABLES.trials,
      // A peer that this side has moved already may still be trying.
      routes: isChanging
        ? [
            { cidr: PROBE_RANGE, type: 'blackhole' },
            ...peers.flatMap(peer => toPeer(peer, links.wanted, inputs)),
          ]
        : [],
      rules: isChanging
        ? [
            { ...trial, sport: PORTS.trials },
            { ...trial, dport: PORTS.trials },
          ]
        : [],
    },
  ];
}
