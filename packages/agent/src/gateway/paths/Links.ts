import { CableName, cablesOf, GatewaySpec } from '@atoll/broker';
import { CABLES, PORTS, ROUTE_TABLES } from '../../kernel/layout';
import { Network } from '../../kernel/readNetwork';
import { Liveness } from '../../probes/Liveness';
import { Prober } from '../../probes/Prober';
import { PublicKeys, Traffic } from '../cables/Cable';
import { Peer } from '../planTunnels';
import { leavesCable } from './leavesCable';
import { relayAt } from './relays';

export interface LinkSettings {
  /** The set's. */
  cable: CableName;
  ownKeys: PublicKeys;
  /** The largest packet that leaves the node whole. */
  mtu: number;
}

/** By probe address, as the last agent's routes have it. */
function cablesInKernel({ routes }: Network): Map<string, CableName> {
  const names = Object.keys(CABLES) as CableName[];
  return new Map(
    routes
      .filter(route => route.table === `${ROUTE_TABLES.toTunnel}`)
      .flatMap(({ dst, dev }) =>
        names.filter(name => CABLES[name].device === dev).map(name => [dst, name] as const),
      ),
  );
}

/**
 * Knows which cable leads to each remote gateway, and probes it there. When the set changes its cable,
 * each tunnel stays on the old one until trial probes get through the new one.
 */
export class Links {
  /** By cable and probe address, as the cables last told. */
  traffic: Partial<Record<CableName, Map<string, Traffic>>> = {};
  readonly #prober: Prober;
  #trials?: Prober;
  #routedTrials = new Set<string>();
  #peers: Peer[] = [];
  #cables = new Map<string, CableName>();
  #settings: LinkSettings = { cable: 'wireguard', ownKeys: {}, mtu: 0 };

  constructor(private readonly onChange: () => void) {
    this.#prober = new Prober(() => this.#moveOn());
  }

  get wanted(): CableName {
    return this.#settings.cable;
  }

  /** Gives the cables that these peers need, the set's first. `probe` must follow. */
  setPeers(peers: Peer[], cable: CableName, network: Network): CableName[] {
    const before = this.#peers.length ? this.#cables : cablesInKernel(network);
    this.#peers = peers;
    this.#settings = { ...this.#settings, cable };
    this.#cables = new Map(peers.map(({ probeAddress: at }) => [at, before.get(at) ?? cable]));
    return [...new Set([cable, ...this.#cables.values()])];
  }

  probe(settings: Omit<LinkSettings, 'cable'>): void {
    this.#settings = { ...this.#settings, ...settings };
    this.#setTargets();
    if (this.#peers.some(peer => this.#leaves(peer))) this.#moveOn();
  }

  /** Call it once the trials have their routes. Before, they would pass through the old cable. */
  startTrials(): void {
    const tried = this.#peers.filter(peer => this.isTrying(peer));
    this.#routedTrials = new Set(tried.map(peer => `${this.wanted} ${peer.probeAddress}`));
    if (tried.length) this.#setTargets();
  }

  cableOf({ probeAddress = '' }: GatewaySpec): CableName {
    return this.#cables.get(probeAddress) ?? this.wanted;
  }

  /** Whether the new cable is being tried beside the one in use. */
  isTrying(peer: Peer): boolean {
    return this.cableOf(peer) !== this.wanted && cablesOf(peer).includes(this.wanted);
  }

  of(gateway: GatewaySpec, cable = this.cableOf(gateway)): Liveness {
    const prober = cable === this.cableOf(gateway) ? this.#prober : this.#trials;
    return prober?.of(this.#keyOf(gateway, cable)) ?? new Liveness();
  }

  trafficOf(peer: Peer, cable = this.cableOf(peer)): Traffic | undefined {
    return this.traffic[cable]?.get(peer.probeAddress);
  }

  stop(): void {
    this.#prober.stop();
    this.#trials?.stop();
  }

  #leaves(peer: Peer): boolean {
    const cable = this.cableOf(peer);
    return (
      cable !== this.wanted && leavesCable(cable, peer, this.of(peer), this.of(peer, this.wanted))
    );
  }

  #moveOn(): void {
    const leaving = this.#peers.filter(peer => this.#leaves(peer));
    for (const peer of leaving) this.#cables.set(peer.probeAddress, this.wanted);
    if (leaving.length) this.#setTargets();
    this.onChange();
  }

  #setTargets(): void {
    const targetOf = (peer: Peer, cable: CableName) => {
      const { node, cluster, probeAddress: address } = peer;
      return { key: this.#keyOf(peer, cable), node, cluster, address };
    };
    this.#prober.setTargets(
      this.#peers.map(peer => {
        const cable = this.cableOf(peer);
        const target = targetOf(peer, cable);
        // A relayed packet is wrapped twice. It would be fragmented, which probes cannot tell.
        const wraps = relayAt(this.trafficOf(peer)?.endpoint) ? 2 : 1;
        const maxSize = this.#settings.mtu - wraps * CABLES[cable].overhead;
        return { ...target, maxSize, liveness: this.#trials?.of(target.key) };
      }),
    );
    const tried = this.#peers.filter(
      peer => this.isTrying(peer) && this.#routedTrials.has(`${this.wanted} ${peer.probeAddress}`),
    );
    if (tried.length)
      this.#trials ??= new Prober(() => this.#moveOn(), { localPort: PORTS.trials });
    this.#trials?.setTargets(tried.map(peer => targetOf(peer, this.wanted)));
    if (tried.length) return;
    this.#trials?.stop();
    this.#trials = undefined;
  }

  /** A new key on either side makes a new tunnel, which has yet to prove itself. */
  #keyOf(gateway: GatewaySpec, cable: CableName): string {
    const field = CABLES[cable].keyField;
    const keys = field && `${gateway[field]} ${this.#settings.ownKeys[field]}`;
    return `${gateway.cluster} ${gateway.node} ${cable} ${keys}`;
  }
}
