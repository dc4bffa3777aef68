import { hashOf } from '@atoll/kube';
import { localAddressCommands, removeAddresses } from '../kernel/addresses';
import { CABLES, NFT_TABLES, OVERLAY, ROUTE_TABLES, RULE_PRIORITIES } from '../kernel/layout';
import { NftTable } from '../kernel/NftTable';
import { linkNamed, Network } from '../kernel/readNetwork';
import { removeFromNode } from '../kernel/removeFromNode';
import { passOver, Route, routingCommands, Rule } from '../kernel/routingCommands';
import { runBatch } from '../kernel/run';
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

/** Ahead of the route agent's rule, wherever that is, a standby would use its own tunnels. */
function rulesFor({ rules }: Network): Rule[] {
  const toGateway = rules.find(each => each.table === `${ROUTE_TABLES.toGateway}`)?.priority ?? 0;
  return [
    { priority: RULE_PRIORITIES.fromOverlay, incoming: OVERLAY.device },
    { priority: Math.max(RULE_PRIORITIES.toTunnel, toGateway + 1) },
  ];
}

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
    const { probeAddress } = plan;
    const network = await removeAddresses(
      await cable.ensureDevice(before, { probeAddress, mtu }),
      device,
    );
    this.traffic = await cable.setPeers(
      paths.flatMap(path => path.peers),
      network,
    );

    const routes = paths.flatMap((path): Route[] => [
      ...path.peers.map(peer => ({
        cidr: `${peer.probeAddress}/32`,
        device,
        via: cable.nextHop(peer),
        source: probeAddress,
      })),
      ...path.ranges.map(cidr => ({
        cidr,
        device,
        via: path.leader && cable.nextHop(path.leader),
        mtu: mtuOf(path) < mtu ? mtuOf(path) : undefined,
      })),
    ]);
    await runBatch('ip', [
      ...localAddressCommands(network, device, probeAddress),
      ...routingCommands(
        {
          id: ROUTE_TABLES.toTunnel,
          routes: [...plan.outside.map(passOver), ...routes],
          rules: rulesFor(network),
        },
        network,
      ),
    ]);
    this.#applied = paths;
    await this.#removeOtherCable(network);
  }

  remove(): Promise<void> {
    return removeFromNode({
      tables: [ROUTE_TABLES.toTunnel],
      devices: Object.values(CABLES).map(each => each.device),
      nftTables: [NFT_TABLES.gateway, NFT_TABLES.cable, NFT_TABLES.exports, NFT_TABLES.machines],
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
