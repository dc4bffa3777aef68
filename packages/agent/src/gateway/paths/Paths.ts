import { CableName, cablesOf, GatewaySpec } from '@atoll/broker';
import { CABLES, isEncrypted } from '../../kernel/layout';
import { chooseLeader, isUsable } from '../../probes/chooseLeader';
import { Liveness } from '../../probes/Liveness';
import { splitEndpoint, WantedPeer } from '../cables/Cable';
import { Peer, RemoteMember } from '../planTunnels';
import { chooseEndpoint, relayOfTheMoment, Ways } from './chooseEndpoint';
import { DirectProbes, GatewayName } from './DirectProbes';
import { Links } from './Links';
import { relayAt, relayPortOf } from './relays';

/** The way to one other member, as the probes have it now. */
export interface Path extends RemoteMember {
  /** The peer that gets the traffic. */
  leader?: Peer;
  liveness?: Liveness;
  /** The probe address of the third member's gateway that it goes through. */
  relay?: string;
}

export const isConnected = ({ liveness }: Path) =>
  Boolean(liveness?.isConfirmed && isUsable(liveness));

function directWays(peer: Peer, cable: CableName): Ways {
  const port = cablesOf(peer)[0] === cable ? peer.port : CABLES[cable].port;
  const outside = peer.publicAddress && `${peer.publicAddress}:${port}`;
  return { inside: `${peer.address}:${port}`, outside };
}

/**
 * Any port counts. While conntrack remembers a peer's flow through a load balancer, it gives that peer's
 * direct flow another port. An answer to the cable's port would go back through the load balancer.
 */
const isInside = (endpoint: string | undefined, peer: Peer) =>
  endpoint !== undefined && splitEndpoint(endpoint).address === peer.address;

/** The way that an endpoint stands for, on whichever cable it was. */
function wayOf(endpoint: string | undefined, peer: Peer, { outside }: Ways): string | undefined {
  if (!endpoint || isInside(endpoint, peer)) return undefined;
  return relayAt(endpoint) ? endpoint : outside;
}

/** Says where traffic should go: to which gateway of each member, and by which way. */
export class Paths {
  readonly links: Links;
  readonly #direct: DirectProbes;
  #remotes: RemoteMember[] = [];
  /** By probe address: where each peer last answered through its tunnel. */
  #lastEndpoints = new Map<string, string | undefined>();

  constructor(own: GatewayName, hooks: { onChange: () => void; onError: (error: Error) => void }) {
    this.links = new Links(hooks.onChange);
    this.#direct = new DirectProbes(own, hooks);
  }

  /** `links` must have their peers already. */
  setRemotes(remotes: RemoteMember[]): void {
    this.#remotes = remotes.toSorted((a, b) => (a.cluster < b.cluster ? -1 : 1));
    this.#direct.setTargets(
      remotes
        .flatMap(remote => remote.peers)
        .flatMap(peer => {
          const { inside, outside } = directWays(peer, this.links.cableOf(peer));
          const live = this.links.trafficOf(peer)?.endpoint;
          if (isInside(live, peer)) return [];
          const better = relayAt(live) ? [inside, outside] : [outside && inside];
          return better.flatMap(endpoint => (endpoint ? { peer, endpoint } : []));
        }),
    );
  }

  /** Call it when the cables have told their endpoints. */
  noteEndpoints(): void {
    const before = this.#lastEndpoints;
    this.#lastEndpoints = new Map(
      this.#remotes
        .flatMap(remote => remote.peers)
        .map(peer => {
          const live = this.links.of(peer).isAnswering && this.links.trafficOf(peer)?.endpoint;
          return [peer.probeAddress, live || before.get(peer.probeAddress)];
        }),
    );
  }

  isAlive(gateway: GatewaySpec): boolean {
    return this.links.of(gateway).isConfirmed;
  }

  current(): Path[] {
    return this.#remotes.map(remote => {
      const leader = chooseLeader(remote.peers, peer => this.links.of(peer));
      const relay = leader && relayAt(this.links.trafficOf(leader)?.endpoint);
      return { ...remote, leader, liveness: leader && this.links.of(leader), relay };
    });
  }

  /** Those that it carries, and those for which it is being tried. */
  peersOn(cable: CableName): WantedPeer[] {
    const { links } = this;
    const paths = this.current();
    const relays = paths.flatMap(path =>
      isConnected(path) && !path.relay && path.leader?.cables ? path.leader : [],
    );
    return paths.flatMap(({ cluster, peers, ranges, leader }) =>
      peers
        .filter(
          each => links.cableOf(each) === cable || (cable === links.wanted && links.isTrying(each)),
        )
        .map(peer => {
          const tunnel = links.of(peer, cable);
          const via = relayAt(links.trafficOf(peer, cable)?.endpoint);
          const ways = directWays(peer, cable);
          if (isEncrypted(cable))
            ways.last = wayOf(this.#lastEndpoints.get(peer.probeAddress), peer, ways);
          // A relay could read the unencrypted cable.
          if (isEncrypted(cable) && (via ?? !tunnel.isReachable)) {
            const relay = relayOfTheMoment(
              relays.filter(
                each => each.connectedTo.includes(cluster) && !each.relayedTo?.includes(cluster),
              ),
              Date.now(),
            );
            const port = relayPortOf(peer.probeAddress);
            if (relay && port) ways.relay = `${relay.probeAddress}:${port}`;
          }
          const answers = {
            inside: this.#direct.answers(peer, ways.inside),
            outside: this.#direct.answers(peer, ways.outside),
          };
          const isRelayUp = relays.some(each => each.probeAddress === via);
          const facts = { tunnel, answers, relayed: via ? { isRelayUp } : undefined };
          return {
            ...{ ...peer, ranges, leads: peer === leader, isDown: !tunnel.isReachable },
            ...chooseEndpoint(ways, facts, Date.now()),
          };
        }),
    );
  }

  /** The members that certainly can be reached. */
  connected(): string[] {
    return this.current()
      .filter(isConnected)
      .map(path => path.cluster);
  }

  /**
   * The gateways that this cluster's nodes probe. They are those of the next member that answers,
   * so that each member bears the probes of one other.
   */
  beacons(ownCluster: string): { node: string; address: string }[] {
    const answering = this.#remotes
      .map(({ cluster, peers }) => ({ cluster, peers: peers.filter(peer => this.isAlive(peer)) }))
      .filter(({ peers }) => peers.length);
    const next = answering.find(each => each.cluster > ownCluster) ?? answering[0];
    return (next?.peers ?? [])
      .slice(0, 2)
      .map(peer => ({ node: peer.node, address: peer.probeAddress }));
  }

  stop(): void {
    this.links.stop();
    this.#direct.stop();
  }
}
