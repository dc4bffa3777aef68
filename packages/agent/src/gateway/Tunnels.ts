import { ROUTE_TABLES, TUNNEL } from '../kernel/layout';
import { bringUp, mtuAt, readLinks } from '../kernel/links';
import { NftTable } from '../kernel/NftTable';
import { syncRouteTable } from '../kernel/syncRouteTable';
import { Cable, CableState } from './Cable';
import { TunnelPlan } from './planTunnels';

const TCP_IP_HEADER_BYTES = 40;

/** The gateway's share of the node's network state. */
export class Tunnels {
  readonly #table = new NftTable('atoll-gateway');

  constructor(
    private readonly cable: Cable,
    private readonly address: string,
  ) {}

  async apply({ peers, ranges }: TunnelPlan): Promise<CableState> {
    const { device, overhead } = TUNNEL;
    const links = await readLinks();
    const link = links.find(each => each.ifname === device);
    if (!link) throw new Error(`${device} does not exist yet; see the container tunnel-device`);
    const mtu = mtuAt(links, this.address) - overhead;

    await bringUp(link, mtu);
    await this.#table.sync(clampRules(mtu - TCP_IP_HEADER_BYTES));
    const state = await this.cable.apply(peers);
    await syncRouteTable(
      ROUTE_TABLES.toTunnel,
      ranges.remote.map(cidr => ({ cidr, device })),
    );
    return state;
  }
}

/** Pods size their segments for their own network, and ICMP that says otherwise is often lost. */
function clampRules(mss: number): string {
  const clamp = `tcp flags & syn == syn tcp option maxseg size > ${mss} tcp option maxseg size set ${mss}`;
  return `
    chain clamp {
      type filter hook forward priority mangle;
      iifname "${TUNNEL.device}" ${clamp}
      oifname "${TUNNEL.device}" ${clamp}
    }`;
}
