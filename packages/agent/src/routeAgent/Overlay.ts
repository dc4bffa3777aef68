import { OVERLAY, ROUTE_TABLES } from '../kernel/layout';
import { bringUp, Link, mtuAt } from '../kernel/links';
import { NftTable } from '../kernel/NftTable';
import { run, show } from '../kernel/run';
import { syncRouteTable } from '../kernel/syncRouteTable';
import { RoutePlan } from './planRoutes';
import { routeRules } from './routeRules';

const { device } = OVERLAY;

/** Every node can work out every other's, so the overlay needs no addresses, ARP or learning. */
function macOf(address: string): string {
  const octets = address.split('.').map(octet => Number(octet).toString(16).padStart(2, '0'));
  return ['02', 'a7', ...octets].join(':');
}

/** The route agent's share of the node's network state. */
export class Overlay {
  readonly #table = new NftTable('atoll-routes');

  constructor(private readonly address: string) {}

  async apply(plan: RoutePlan, links: Link[]): Promise<void> {
    // The rules go first, or the first connections would be masqueraded for their whole life.
    await this.#table.sync(routeRules(plan));
    await this.#ensureDevice(links);
    const stale = await addNeighbours(plan.neighbours);
    await syncRouteTable(ROUTE_TABLES.fromTunnel, plan.fromTunnel);
    await syncRouteTable(ROUTE_TABLES.toGateway, plan.toGateway);
    for (const { dst } of stale.neighbours) await run('ip', ['neigh', 'del', dst, 'dev', device]);
    for (const { mac } of stale.entries) await run('bridge', ['fdb', 'del', mac, 'dev', device]);
  }

  async #ensureDevice(links: Link[]): Promise<void> {
    const { address } = this;
    const mtu = mtuAt(links, address) - OVERLAY.overhead;
    const link = links.find(each => each.ifname === device);
    const { id, port, local } = link?.linkinfo?.info_data ?? {};
    const isRight = id === OVERLAY.id && port === OVERLAY.port && local === address;
    if (isRight && link?.address === macOf(address)) return bringUp(link, mtu);

    if (link) await run('ip', ['link', 'delete', device]);
    await run('ip', [
      ...['link', 'add', device, 'address', macOf(address), 'mtu', mtu, 'up', 'type', 'vxlan'],
      ...['id', OVERLAY.id, 'dstport', OVERLAY.port, 'local', address, 'nolearning'],
    ]);
  }
}

/** Returns what is no longer wanted, which must stay until no route uses it. */
async function addNeighbours(addresses: string[]) {
  const [neighbours, entries] = await Promise.all([
    show<{ dst: string; lladdr?: string }>('ip', ['-4', 'neigh', 'show', 'dev', device]),
    show<{ dst?: string; mac: string }>('bridge', ['fdb', 'show', 'dev', device]),
  ]);
  const macByAddress = new Map(neighbours.map(each => [each.dst, each.lladdr]));
  const addressByMac = new Map(entries.map(each => [each.mac, each.dst]));
  for (const address of addresses) {
    const mac = macOf(address);
    if (addressByMac.get(mac) !== address) {
      await run('bridge', ['fdb', 'replace', mac, 'dev', device, 'dst', address]);
    }
    if (macByAddress.get(address) !== mac) {
      await run('ip', ['neigh', 'replace', address, 'lladdr', mac, 'dev', device]);
    }
  }
  const macs = new Set(addresses.map(macOf));
  return {
    neighbours: neighbours.filter(each => each.lladdr && !macs.has(macOf(each.dst))),
    entries: entries.filter(each => !macs.has(each.mac)),
  };
}
