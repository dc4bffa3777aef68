import { cablesOf, GatewaySpec } from '@atoll/broker';
import { CABLES } from '../kernel/layout';
import { isUsable } from '../probes/chooseLeader';
import { Cables } from './cables/Cables';
import { MeshView } from './MeshWatch';
import { describeConnections } from './paths/describeConnections';
import { isConnected, Paths } from './paths/Paths';
import { TunnelPlan } from './planTunnels';
import { GatewayNews } from './Publisher';

export interface NewsInputs {
  own: Pick<GatewaySpec, 'cluster' | 'node' | 'address' | 'publicAddress' | 'term' | 'machines'>;
  view: MeshView;
  plan: TunnelPlan;
  paths: Paths;
  cables: Cables;
  /** The siblings that are not known to be off. */
  standbys: string[];
  guardsCalls: boolean;
  report: Pick<GatewayNews['report'], 'nodes' | 'droppedPackets'>;
}

/** What a gateway has to tell. */
export function gatewayNews(inputs: NewsInputs): GatewayNews {
  const { own, view, plan, paths, cables } = inputs;
  const { cluster, node, term } = own;
  const { probeAddress, localPods, localServices, globalCidrs, sharesSubnet, outside } = plan;
  const current = paths.current();
  const connected = current.filter(isConnected);
  const relayedTo = connected.filter(path => path.relay).map(path => path.cluster);
  const names = cables.running.map(cable => cable.name);
  const changing = view.gateways
    .filter(each => each.cluster === cluster && inputs.standbys.includes(each.node))
    .filter(each => cablesOf(each).some(name => name !== paths.links.wanted))
    .map(each => each.node);
  return {
    record: {
      ...{ ...own, probeAddress, ...cables.publicKeys },
      cables: names.length ? names : undefined,
      changingStandbys: changing.length ? changing : undefined,
      port: CABLES[names[0] ?? paths.links.wanted].port,
      connectedTo: connected.map(path => path.cluster),
      relayedTo: relayedTo.length ? relayedTo : undefined,
      knowsProjects: true,
    },
    state: {
      ...{ localPods, localServices, globalCidrs, sharesSubnet, outside },
      beacons: paths.beacons(cluster),
      remote: plan.remotes.flatMap(remote => remote.ranges),
      network: view.policy.network ?? 'flat',
      guardsCalls: inputs.guardsCalls || undefined,
      gateways: view.nodes
        .filter(each => each.isGateway || each.name === node)
        .map(each => ({
          node: each.name,
          address: each.address,
          term: each.name === node ? (term ?? 0) : 0,
        })),
      unreachable: current
        .filter(({ liveness }) => !liveness || !isUsable(liveness))
        .map(path => path.cluster),
    },
    report: {
      ...{ cluster, node, refused: plan.refused, ...inputs.report },
      connections: describeConnections(
        current,
        peer => paths.links.trafficOf(peer),
        own.publicAddress !== undefined,
      ),
    },
  };
}
