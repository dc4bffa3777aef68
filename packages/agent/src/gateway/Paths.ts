import { Connection, GatewaySpec } from '@atoll/broker';
import { chooseLeader, isUsable } from '../probes/chooseLeader';
import { Liveness } from '../probes/Liveness';
import { Prober } from '../probes/Prober';
import { Traffic, WantedPeer } from './cables/Cable';
import { chooseEndpoint } from './chooseEndpoint';
import { Peer, RemoteMember } from './planTunnels';

/** The way to one other member, as the probes have it now. */
export interface Path extends Omit<RemoteMember, 'peers'> {
  peers: WantedPeer[];
  /** The peer that gets the traffic. */
  leader?: Peer;
  liveness?: Liveness;
  /** The largest packet that reaches the leader. */
  mtu?: number;
}

/** Probes every remote gateway through its tunnel, and says where traffic should go. */
export class Paths {
  readonly #prober: Prober;
  #remotes: RemoteMember[] = [];
  #ownKey?: string;

  constructor(onChange: () => void) {
    this.#prober = new Prober(onChange);
  }

  /** A new key on either side makes a new tunnel, which has yet to prove itself. */
  setRemotes(remotes: RemoteMember[], { ownKey, mtu }: { ownKey?: string; mtu: number }): void {
    [this.#remotes, this.#ownKey] = [remotes, ownKey];
    this.#prober.setTargets(
      remotes
        .flatMap(remote => remote.peers)
        .flatMap(peer => [
          { key: this.#keyOf(peer), node: peer.node, address: peer.probeAddress, maxSize: mtu },
          // Outside the tunnel, to learn when the private address can take over from the public one.
          ...(peer.publicAddress
            ? [{ key: directKeyOf(peer), node: peer.node, address: peer.address }]
            : []),
        ]),
    );
  }

  isAlive(gateway: GatewaySpec): boolean {
    return this.#of(gateway).isConfirmed;
  }

  current(): Path[] {
    return this.#remotes.map(({ peers, ...remote }) => {
      const leader = chooseLeader(peers, peer => this.#of(peer));
      const wanted = peers.map(peer => ({
        ...peer,
        ...chooseEndpoint(peer, this.#of(peer), this.#prober.of(directKeyOf(peer)), Date.now()),
        ranges: peer === leader ? remote.ranges : [],
      }));
      const liveness = leader && this.#of(leader);
      return { ...remote, peers: wanted, leader, liveness, mtu: liveness?.mtu };
    });
  }

  /** The members that certainly cannot be reached. */
  unreachable(): string[] {
    return this.current()
      .filter(({ liveness }) => !liveness || !isUsable(liveness))
      .map(path => path.cluster);
  }

  /** The members that certainly can. */
  connected(): string[] {
    return this.current()
      .filter(({ liveness }) => liveness?.isConfirmed && isUsable(liveness))
      .map(path => path.cluster);
  }

  /**
   * The gateways that this cluster's nodes probe. They are those of the next member that answers,
   * so that each member bears the probes of one other.
   */
  beacons(ownCluster: string): { node: string; address: string }[] {
    const answering = this.#remotes
      .toSorted((a, b) => (a.cluster < b.cluster ? -1 : 1))
      .map(({ cluster, peers }) => ({ cluster, peers: peers.filter(peer => this.isAlive(peer)) }))
      .filter(({ peers }) => peers.length);
    const next = answering.find(each => each.cluster > ownCluster) ?? answering[0];
    return (next?.peers ?? [])
      .slice(0, 2)
      .map(peer => ({ node: peer.node, address: peer.probeAddress }));
  }

  describe(traffic: Map<string, Traffic>, isBehindNat: boolean): Connection[] {
    return this.current().map(({ cluster, peers, leader, liveness }) => {
      const sum = (field: 'sentBytes' | 'receivedBytes') =>
        peers.reduce((total, peer) => total + (traffic.get(peer.probeAddress)?.[field] ?? 0), 0);
      const base = { cluster, sentBytes: sum('sentBytes'), receivedBytes: sum('receivedBytes') };
      if (!leader || !liveness) return { ...base, state: 'NoGateway' };

      const { endpoint, lastHandshake } = traffic.get(leader.probeAddress) ?? {};
      const known = { ...base, gateway: leader.node, endpoint, lastHandshake };
      if (!isUsable(liveness)) {
        return { ...known, state: isBehindNat && leader.publicAddress ? 'BothBehindNat' : 'Down' };
      }
      if (!liveness.isConfirmed) return { ...known, state: 'Connecting' };
      const { roundTripMs, lossPercent, mtu } = liveness;
      return {
        ...known,
        state: 'Connected',
        roundTripMs: roundTripMs && Number(roundTripMs.toFixed(2)),
        lossPercent: Number(lossPercent.toFixed(1)),
        mtu,
      };
    });
  }

  stop(): void {
    this.#prober.stop();
  }

  #of(gateway: GatewaySpec): Liveness {
    return this.#prober.of(this.#keyOf(gateway));
  }

  #keyOf({ cluster, node, publicKey }: GatewaySpec): string {
    return `${cluster} ${node} ${publicKey} ${this.#ownKey}`;
  }
}

const directKeyOf = ({ cluster, node, address }: Peer) => `${cluster} ${node} at ${address}`;
