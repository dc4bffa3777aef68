import { isInRanges, PROBE_RANGE } from '@atoll/broker';
import { isSame } from '@atoll/kube';
import { removeAddresses } from '../kernel/addresses';
import { forgetAttempts } from '../kernel/forgetAttempts';
import {
  CABLE_DEVICES,
  LOOP,
  NFT_TABLES,
  OVERLAY,
  ROUTE_TABLES,
  RULE_PRIORITIES,
} from '../kernel/layout';
import { NftTable } from '../kernel/NftTable';
import { mtuAt, Network } from '../kernel/readNetwork';
import { removeFromNode } from '../kernel/removeFromNode';
import { replaceRoute, routingCommands } from '../kernel/routingCommands';
import { runBatch } from '../kernel/run';
import { VxlanDevice } from '../kernel/VxlanDevice';
import { ensureLoop } from './ensureLoop';
import { RoutePlan } from './planRoutes';
import { routeRules } from './routeRules';

const { fromTunnel, toGateway, checks, loop } = ROUTE_TABLES;

/** The route agent's share of the node's network state. */
export class Overlay {
  readonly #table = new NftTable(NFT_TABLES.routes);
  readonly #device = new VxlanDevice(OVERLAY);
  #applied?: RoutePlan;

  constructor(private readonly address: string) {}

  /** A handover loses packets for as long as this takes, so it reads nothing back, and runs beside `apply`. */
  async followLeader({ toGateway: routes, ranges }: RoutePlan): Promise<void> {
    if (!this.#applied || isSame(routes, this.#applied.toGateway)) return;
    // A new range must wait for its rules.
    if (!isSame(ranges, this.#applied.ranges)) return;
    const hasExceptions = this.#applied.toGateway.length > 0;
    this.#applied = { ...this.#applied, toGateway: routes };
    const moved = routes.filter(route => route.via ?? !hasExceptions);
    const commands = routes.length
      ? moved.map(route => replaceRoute(route, toGateway))
      : [['route', 'flush', 'table', toGateway]];
    // `apply` comes next, and repairs or reports whatever is wrong.
    await runBatch('ip', commands).catch(() => {});
  }

  /** `planNow` gives the same plan each time, but for the leader, which may change meanwhile. */
  async apply(planNow: () => RoutePlan, before: Network): Promise<void> {
    const { address } = this;
    let plan = planNow();
    // The rules go first, or the first connections would be masqueraded for their whole life.
    await this.#table.sync(routeRules(plan, address));
    const mtu = mtuAt(before, address) - OVERLAY.overhead;
    const network = await removeAddresses(
      await this.#device.ensure(await ensureLoop(before), { address, local: address, mtu }),
      OVERLAY.device,
    );
    await this.#device.setNeighbours(
      plan.neighbours.map(each => ({ address: each, endpoint: each })),
      network,
      await this.#device.readEndpoints(),
    );
    plan = planNow();
    const tunnels = plan.isGateway ? CABLE_DEVICES : [];
    const tables = [
      {
        id: fromTunnel,
        routes: plan.fromTunnel,
        rules: tunnels.map(incoming => ({ priority: RULE_PRIORITIES.fromTunnel, incoming })),
      },
      { id: toGateway, routes: plan.toGateway, rules: [{ priority: RULE_PRIORITIES.toGateway }] },
      {
        id: checks,
        routes: plan.checks,
        rules: [
          { priority: RULE_PRIORITIES.checks, incoming: LOOP.nodeEnd },
          ...tunnels.map(incoming => ({
            priority: RULE_PRIORITIES.checks,
            incoming,
            from: PROBE_RANGE,
          })),
        ],
      },
      {
        id: loop,
        routes: [
          { cidr: PROBE_RANGE, device: LOOP.podEnd },
          { cidr: `${LOOP.address}/32`, device: LOOP.nodeEnd },
        ],
        rules: [
          { priority: RULE_PRIORITIES.loop, from: `${address}/32`, to: PROBE_RANGE },
          { priority: RULE_PRIORITIES.loop, from: PROBE_RANGE, to: `${LOOP.address}/32` },
        ],
      },
    ];
    await runBatch(
      'ip',
      tables.flatMap(table => routingCommands(table, network)),
    );
    const { remote = [], outside } = this.#applied?.ranges ?? {};
    const wasOutside = new Set(outside);
    this.#applied = plan;
    await forgetAttempts(
      plan.ranges.outside.filter(each => !wasOutside.has(each) && isInRanges(remote, each)),
    );
  }

  remove(): Promise<void> {
    return removeFromNode({
      tables: [fromTunnel, toGateway, checks, loop],
      devices: [OVERLAY.device, LOOP.podEnd],
      nftTables: [NFT_TABLES.routes],
    });
  }
}
