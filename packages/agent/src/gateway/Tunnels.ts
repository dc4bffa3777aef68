import { messageOf } from '@atoll/kube';
import { localAddressCommands, removeAddresses } from '../kernel/addresses';
import { CABLES, NFT_TABLES, ROUTE_TABLES } from '../kernel/layout';
import { NftTable } from '../kernel/NftTable';
import { Network, readNetwork } from '../kernel/readNetwork';
import { removeFromNode } from '../kernel/removeFromNode';
import { replaceRoute, routingCommands } from '../kernel/routingCommands';
import { runBatch } from '../kernel/run';
import { Cable } from './cables/Cable';
import { Cables } from './cables/Cables';
import { gatewayRules } from './gatewayRules';
import { Paths } from './paths/Paths';
import { relayAt } from './paths/relays';
import { TunnelPlan } from './planTunnels';
import { memberRoutes, mtuOfPath, RouteInputs, tunnelTables } from './tunnelRoutes';

export interface WantedTunnels {
  plan: TunnelPlan;
  nodeAddresses: string[];
  /** The largest packet that leaves the node whole. */
  mtu: number;
}

type Setting = Pick<RouteInputs, 'plan' | 'cables' | 'mtu'>;

/** The gateway's share of the node's network state. */
export class Tunnels {
  /** Why the set's new cable does not come up, while the old one goes on working. */
  problem?: string;
  readonly #table = new NftTable(NFT_TABLES.gateway);
  #applied?: Setting & { shape: string };
  /** The routes and the leaders that the kernel was last given. */
  #steered = new Set<string>();

  constructor(
    private readonly cables: Cables,
    private readonly paths: Paths,
  ) {}

  get droppedPackets(): number {
    return this.#table.counts.get('dropped')?.packets ?? 0;
  }

  /** Most of what the probes tell changes nothing in the kernel. */
  get isBehind(): boolean {
    return !this.#applied || this.#shapeOf(this.#applied) !== this.#applied.shape;
  }

  /** A handover loses packets for as long as this takes, so it reads nothing back, and runs beside `apply`. */
  async followLeaders(): Promise<void> {
    if (!this.#applied) return;
    const before = this.#steered;
    const { routes, leaders } = this.#steer(this.#applied);
    const moves = Map.groupBy(
      leaders.filter(each => !before.has(each.key)),
      each => each.cable,
    );
    // `apply` comes next, and repairs or reports whatever is wrong.
    await Promise.allSettled([
      ...[...moves].map(async ([cable, moved]) => cable.moveRanges?.(moved.map(each => each.peer))),
      runBatch(
        'ip',
        routes.filter(each => !before.has(each.join())),
      ),
    ]);
  }

  async apply({ plan, nodeAddresses, mtu }: WantedTunnels, before: Network): Promise<void> {
    const { paths } = this;
    const { links } = paths;
    const { running } = this.cables;
    const shape = this.#shapeOf({ cables: running, mtu });
    // The filter goes first, so that no peer is ever without it.
    await this.#table.sync(this.#rules({ plan, nodeAddresses, mtu }), ['dropped']);

    const { probeAddress } = plan;
    const cables: Cable[] = [];
    let network = before;
    this.problem = undefined;
    for (const cable of running) {
      const { device, overhead } = CABLES[cable.name];
      const own = { probeAddress, mtu: mtu - overhead };
      try {
        network = await removeAddresses(await cable.ensureDevice(network, own), device);
        await runBatch('ip', localAddressCommands(network, device, probeAddress));
        links.traffic[cable.name] = await cable.setPeers(
          () => paths.peersOn(cable.name),
          network,
          own,
        );
        cables.push(cable);
      } catch (error) {
        const isInUse = plan.remotes
          .flatMap(remote => remote.peers)
          .some(peer => links.cableOf(peer) === cable.name && paths.isAlive(peer));
        if (cable.name !== links.wanted || running.length === 1 || isInUse) throw error;
        this.problem = `The new cable: ${messageOf(error)}`;
      }
    }

    paths.noteEndpoints();
    const setting = { plan, cables, mtu };
    this.#steer(setting);
    await runBatch(
      'ip',
      tunnelTables(this.#inputs(setting), network).flatMap(table =>
        routingCommands(table, network),
      ),
    );
    this.#applied = { ...setting, shape };
    links.startTrials();
    await this.cables.removeOthers(network);
  }

  async remove(): Promise<void> {
    await removeFromNode({
      tables: [ROUTE_TABLES.toTunnel, ROUTE_TABLES.trials],
      devices: [],
      nftTables: [],
    });
    await this.cables.removeAll(await readNetwork());
    for (const name of [NFT_TABLES.gateway, NFT_TABLES.exports, NFT_TABLES.machines]) {
      await new NftTable(name).remove();
    }
  }

  #rules({ plan, nodeAddresses, mtu }: WantedTunnels): string {
    const { links } = this.paths;
    const paths = this.paths.current();
    const byMtu = Map.groupBy(paths, path => mtuOfPath(path, { links, mtu }));
    return gatewayRules({
      plan,
      nodeAddresses,
      cables: [links.wanted, ...this.cables.running.slice(1).map(cable => cable.name)],
      isRelayed: paths.some(path =>
        path.peers.some(peer => relayAt(links.trafficOf(peer)?.endpoint)),
      ),
      rangesByMtu: new Map(
        [...byMtu].map(([size, alike]) => [size, alike.flatMap(each => each.ranges)]),
      ),
    });
  }

  /** Without what the filter has yet to learn of. */
  #inputs(setting: Setting): RouteInputs {
    const known = new Set(
      setting.plan.remotes.map(each => `${each.cluster} ${each.ranges.join()}`),
    );
    const paths = this.paths
      .current()
      .filter(each => known.has(`${each.cluster} ${each.ranges.join()}`));
    return { ...setting, paths, links: this.paths.links };
  }

  #steer(setting: Setting) {
    const inputs = this.#inputs(setting);
    const routes = memberRoutes(inputs).map(route => replaceRoute(route, ROUTE_TABLES.toTunnel));
    const known = new Set(inputs.paths.map(path => path.cluster));
    const leaders = setting.cables.flatMap(cable =>
      this.paths
        .peersOn(cable.name)
        .filter(peer => peer.leads && known.has(peer.cluster))
        .map(peer => ({ cable, peer, key: `${cable.name} ${peer.probeAddress}` })),
    );
    this.#steered = new Set([...routes.map(each => each.join()), ...leaders.map(each => each.key)]);
    return { routes, leaders };
  }

  #shapeOf({ cables, mtu }: Pick<Setting, 'cables' | 'mtu'>): string {
    const { links } = this.paths;
    return JSON.stringify([
      this.paths.current().map(path => mtuOfPath(path, { links, mtu })),
      cables.map(({ name }) =>
        this.paths
          .peersOn(name)
          .map(peer => [peer.endpoint, peer.mayStay, peer.isDown, peer.leads, links.cableOf(peer)]),
      ),
    ]);
  }
}
