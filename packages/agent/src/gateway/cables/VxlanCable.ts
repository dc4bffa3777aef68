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

/** Masqueraded, a pod's packet would pass for its gateway's, so none is forwarded. */
function rules(peers: Peer[]): string {
  const count = (field: string, direction: string) =>
    peers
      .map(
        peer =>
          `ip ${field} { ${addressesOfPeer(peer).join()} } counter name "${direction}-${peer.probeAddress}" accept`,
      )
      .join('\n');
  return `
    ${addressSet('peers', peers.flatMap(addressesOfPeer))}
    chain from-peers {
      ${count('saddr', 'from')}
      counter drop
    }
    chain to-peers {
      ${count('daddr', 'to')}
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
