import { addressAt, offsetIn, sizeOf } from '@atoll/broker';
import { NftTable } from '../../kernel/NftTable';
import { Network } from '../../kernel/readNetwork';
import { VxlanDevice } from '../../kernel/VxlanDevice';
import { OwnEnd, Traffic } from './Cable';

export interface VxlanPeer {
  probeAddress: string;
  /** Of its member. */
  ranges: string[];
  /** Where its packets may come from. */
  addresses: string[];
  /** Where to send to, given where the device sends to now. */
  choose(live?: string): string;
}

export interface VxlanLayout {
  device: string;
  port: number;
  table: string;
  /** The hooks, which lead to the chains `from-peers` and `to-peers`. */
  hooks(peers: VxlanPeer[]): string;
}

/** Matches the source of the IPv4 packet inside, behind the headers of UDP, VXLAN and Ethernet. */
function innerSource(cidr: string): string {
  const mask = 2 ** 32 - sizeOf(cidr);
  return `@th,224,16 0x0800 @th,336,32 & ${mask} == ${offsetIn('0.0.0.0/0', addressAt(cidr, 0))}`;
}

/** As with WireGuard, a peer may send only from its member's ranges. No packet walks another peer's rules. */
function peerChains(peers: VxlanPeer[]): string {
  const byAddress = [
    ...Map.groupBy(
      peers.flatMap(peer => peer.addresses.map(address => ({ ...peer, address }))),
      each => each.address,
    ),
  ];
  const admit = ({ ranges, probeAddress }: VxlanPeer) =>
    [...ranges, `${probeAddress}/32`].map(
      cidr => `${innerSource(cidr)} counter name "from-${probeAddress}" accept`,
    );
  const chains = byAddress.map(
    ([address, alike]) => `chain from-${address} {\n${alike.flatMap(admit).join('\n')}\n}`,
  );
  const jumps = byAddress.map(([address]) => `${address} : jump from-${address}`);
  const counters = byAddress.map(([address, [peer]]) => `${address} : "to-${peer?.probeAddress}"`);
  return `
    ${chains.join('\n')}
    chain from-peers {
      ${peers.length ? `ip saddr vmap { ${jumps.join()} }` : ''}
      counter drop
    }
    chain to-peers {
      ${peers.length ? `counter name ip daddr map { ${counters.join()} }` : ''}
    }`;
}

/** A VXLAN device between gateways, behind a filter of its own. */
export class VxlanLink {
  readonly #device: VxlanDevice;
  readonly #table: NftTable;

  constructor(private readonly layout: VxlanLayout) {
    this.#device = new VxlanDevice(layout);
    this.#table = new NftTable(layout.table);
  }

  /** @param local The source of the outer packets. */
  async ensure(network: Network, { probeAddress, mtu }: OwnEnd, local: string): Promise<Network> {
    if (!(await this.#table.exists())) await this.#table.sync(this.#rules([]));
    return this.#device.ensure(network, { address: probeAddress, local, mtu });
  }

  async setPeers(peers: VxlanPeer[], network: Network): Promise<Map<string, Traffic>> {
    const counters = peers.flatMap(({ probeAddress: each }) => [`to-${each}`, `from-${each}`]);
    await this.#table.sync(this.#rules(peers), counters);

    const live = await this.#device.readEndpoints();
    const neighbours = peers.map(peer => ({
      address: peer.probeAddress,
      endpoint: peer.choose(live.of(peer.probeAddress)),
    }));
    await this.#device.setNeighbours(neighbours, network, live);

    const bytes = (counter: string) => this.#table.counts.get(counter)?.bytes ?? 0;
    return new Map(
      neighbours.map(({ address, endpoint }) => [
        address,
        {
          endpoint: `${endpoint}:${this.layout.port}`,
          sentBytes: bytes(`to-${address}`),
          receivedBytes: bytes(`from-${address}`),
        },
      ]),
    );
  }

  #rules(peers: VxlanPeer[]): string {
    return peerChains(peers) + this.layout.hooks(peers);
  }
}
