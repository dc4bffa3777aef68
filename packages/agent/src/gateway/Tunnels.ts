import { hashOf } from '@atoll/kube';
import { CABLES, NFT_TABLES, OVERLAY, ROUTE_TABLES, RULE_PRIORITIES } from '../kernel/layout';
import { NftTable } from '../kernel/NftTable';
import { linkNamed, Network } from '../kernel/readNetwork';
import { removeFromNode } from '../kernel/removeFromNode';
import { Route, routingCommands } from '../kernel/routingCommands';
import { Command, runBatch } from '../kernel/run';
import { Cable, Traffic } from './cables/Cable';
import { gatewayRules } from './gatewayRules';
import { Path } from './Paths';
import { TunnelPlan } from './planTunnels';

export interface WantedTunnels {
  plan: TunnelPlan;
  paths: Path[];
  nodeAddresses: string[];
  /** Of the device. */
  mtu: number;
}

const RULES = [
  { priority: RULE_PRIORITIES.fromOverlay, incoming: OVERLAY.device },
  { priority: RULE_PRIORITIES.toTunnel },
];

const shapeOf = (paths: Path[]) => hashOf(paths.map(({ peers, mtu }) => [peers, mtu]));

/** The gateway's share of the node's network state. */
export class Tunnels {
  /** By each peer's probe address, as of the last `apply`. */
  traffic = new Map<string, Traffic>();
  readonly #table = new NftTable(NFT_TABLES.gateway);

  #applied: Path[] = [];

  constructor(private readonly cable: Cable) {}

  get droppedPackets(): number {
    return this.#table.counts.get('dropped')?.packets ?? 0;
  }

  /** Most of what the probes tell changes nothing in the kernel. */
  isBehind(paths: Path[]): boolean {
    return shapeOf(paths) !== shapeOf(this.#applied);
  }

  /** A handover loses packets for as long as this takes, so it goes ahead of any reading back. */
  async followLeaders(paths: Path[]): Promise<void> {
    const moved = paths.flatMap(({ cluster, leader, peers }) => {
      const before = this.#applied.find(each => each.cluster === cluster)?.leader;
      return before && before.node !== leader?.node ? peers.filter(peer => peer.ranges.length) : [];
    });
    // `apply` comes next, and repairs or reports whatever is wrong.
    if (moved.length) await this.cable.moveRanges?.(moved).catch(() => {});
  }

  async apply({ plan, paths, nodeAddresses, mtu }: WantedTunnels, before: Network): Promise<void> {
    const { cable } = this;
    const { device } = cable.layout;
    const mtuOf = (path: Path) => Math.min(path.mtu ?? mtu, mtu);
    const rangesByMtu = new Map(
      [...Map.groupBy(paths, mtuOf)].map(([size, alike]) => [
        size,
        alike.flatMap(path => path.ranges),
      ]),
    );
    // The filter goes first, so that no peer is ever without it.
    await this.#table.sync(gatewayRules({ plan, device, nodeAddresses, rangesByMtu }), ['dropped']);
    const network = await cable.ensureDevice(before, { probeAddress: plan.probeAddress, mtu });
    this.traffic = await cable.setPeers(
      paths.flatMap(path => path.peers),
      network,
    );

    const routes = paths.flatMap((path): Route[] => [
      ...path.peers.map(peer => ({
        cidr: `${peer.probeAddress}/32`,
        device,
        via: cable.nextHop(peer),
      })),
      ...path.ranges.map(cidr => ({
        cidr,
        device,
        via: path.leader && cable.nextHop(path.leader),
        mtu: mtuOf(path) < mtu ? mtuOf(path) : undefined,
      })),
    ]);
    await runBatch('ip', [
      ...addressCommands(network, device, plan.probeAddress),
      ...routingCommands({ id: ROUTE_TABLES.toTunnel, routes, rules: RULES }, network),
    ]);
    this.#applied = paths;
    await this.#removeOtherCable(network);
  }

  remove(): Promise<void> {
    return removeFromNode({
      tables: [ROUTE_TABLES.toTunnel],
      devices: Object.values(CABLES).map(each => each.device),
      nftTables: [NFT_TABLES.gateway, NFT_TABLES.cable, NFT_TABLES.exports],
    });
  }

  /** It is left from before the set changed its cable. */
  async #removeOtherCable(network: Network): Promise<void> {
    const other = Object.values(CABLES).find(
      each => each !== this.cable.layout && linkNamed(network, each.device),
    );
    if (!other) return;
    const nftTables = other === CABLES.vxlan ? [NFT_TABLES.cable] : [];
    await removeFromNode({ tables: [], devices: [other.device], nftTables });
  }
}

/** A device that loses its last address loses its routes, so the new one goes on first. */
function addressCommands(network: Network, device: string, address: string): Command[] {
  const live = linkNamed(network, device)?.addr_info.filter(each => each.family === 'inet') ?? [];
  return [
    ...(live.some(each => each.local === address)
      ? []
      : [['address', 'add', `${address}/32`, 'dev', device]]),
    ...live
      .filter(each => each.local !== address)
      .map(each => ['address', 'delete', `${each.local}/${each.prefixlen}`, 'dev', device]),
  ];
}
