import { addressAt, offsetIn, sizeOf } from '@atoll/broker';
import { CABLES, NFT_TABLES } from '../../kernel/layout';
import { addressSet, NftTable } from '../../kernel/NftTable';
import { Network } from '../../kernel/readNetwork';
import { VxlanDevice } from '../../kernel/VxlanDevice';
import { Peer } from '../planTunnels';
import { Cable, Traffic, WantedPeer } from './Cable';

const layout = CABLES.vxlan;

const addressesOfPeer = ({ address, publicAddress }: Peer) => [
  ...new Set([address, publicAddress ?? address]),
];

/** Unencrypted. It believes whatever comes from a peer's address. */
export class VxlanCable implements Cable {
  readonly layout = layout;
  readonly #device = new VxlanDevice(layout);
  readonly #table = new NftTable(NFT_TABLES.cable);

  constructor(private readonly address: string) {}

  async ensureDevice(
    network: Network,
    { probeAddress, mtu }: { probeAddress: string; mtu: number },
  ) {
    if (!(await this.#table.exists())) await this.#table.sync(rules([]));
    return this.#device.ensure(network, { address: probeAddress, local: this.address, mtu });
  }

  async setPeers(peers: WantedPeer[], network: Network): Promise<Map<string, Traffic>> {
    const counters = peers.flatMap(peer => [
      `to-${peer.probeAddress}`,
      `from-${peer.probeAddress}`,
    ]);
    await this.#table.sync(rules(peers), counters);

    const live = await this.#device.readEndpoints();
    const neighbours = peers.map(peer => {
      const kept = addressesOfPeer(peer).find(
        each => peer.mayStay && each === live.of(peer.probeAddress),
      );
      return { address: peer.probeAddress, endpoint: kept ?? peer.endpoint };
    });
    await this.#device.setNeighbours(neighbours, network, live);

    const bytes = (counter: string) => this.#table.counts.get(counter)?.bytes ?? 0;
    return new Map(
      neighbours.map(({ address, endpoint }) => [
        address,
        {
          endpoint: `${endpoint}:${layout.port}`,
          sentBytes: bytes(`to-${address}`),
          receivedBytes: bytes(`from-${address}`),
        },
      ]),
    );
  }

  nextHop(peer: Peer): string {
    return peer.probeAddress;
  }
}

/** Matches the source of the IPv4 packet inside, behind the headers of UDP, VXLAN and Ethernet. */
function innerSource(cidr: string): string {
  const mask = 2 ** 32 - sizeOf(cidr);
  return `@th,224,16 0x0800 @th,336,32 & ${mask} == ${offsetIn('0.0.0.0/0', addressAt(cidr, 0))}`;
}

/**
 * As with WireGuard, a peer may send only from its member's ranges. Masqueraded, a pod's packet would
 * pass for its gateway's, so none is forwarded.
 */
function rules(peers: WantedPeer[]): string {
  const count = (field: string, direction: string, peer: Peer, match = '') =>
    `ip ${field} { ${addressesOfPeer(peer).join()} } ${match} counter name "${direction}-${peer.probeAddress}" accept`;
  const admit = (peer: Peer) =>
    [
      ...peers.filter(each => each.cluster === peer.cluster).flatMap(each => each.ranges),
      `${peer.probeAddress}/32`,
    ].map(cidr => count('saddr', 'from', peer, innerSource(cidr)));
  return `
    ${addressSet('peers', peers.flatMap(addressesOfPeer))}
    chain from-peers {
      ${peers.flatMap(admit).join('\n')}
      counter drop
    }
    chain to-peers {
      ${peers.map(peer => count('daddr', 'to', peer)).join('\n')}
    }
    chain receive {
      type filter hook input priority filter;
      udp dport ${layout.port} goto from-peers
    }
    chain send {
      type filter hook output priority filter;
      udp dport ${layout.port} goto to-peers
    }
    chain from-pods {
      type filter hook forward priority filter;
      udp dport ${layout.port} ip daddr @peers counter drop
    }`;
}
