import { CABLES, NFT_TABLES } from '../../kernel/layout';
import { addressSet } from '../../kernel/NftTable';
import { Network } from '../../kernel/readNetwork';
import { removeFromNode } from '../../kernel/removeFromNode';
import { IS_PROBE } from '../../probes/messages';
import { Peer } from '../planTunnels';
import { Cable, OwnEnd, splitEndpoint, Traffic, WantedPeer } from './Cable';
import { VxlanLink, VxlanPeer } from './VxlanLink';

const { device, port } = CABLES.vxlan;

/**
 * Masqueraded, a pod's packet would pass for its gateway's, so none is forwarded. VXLAN flows get no
 * reply, so tracked they stay new for good, and each packet walks kube-proxy's rules for new connections.
 */
const hooks = (own: string) => (peers: VxlanPeer[]) => `
  ${addressSet(
    'peers',
    peers.flatMap(peer => peer.addresses),
  )}
  chain untracked-in {
    type filter hook prerouting priority raw;
    udp dport ${port} ${IS_PROBE} accept
    udp dport ${port} ip daddr ${own} notrack
  }
  chain receive {
    type filter hook input priority filter;
    udp dport ${port} ip saddr @peers ${IS_PROBE} accept
    udp dport ${port} goto from-peers
  }
  chain send {
    type filter hook output priority raw;
    udp dport ${port} ${IS_PROBE} accept
    udp dport ${port} ip daddr @peers notrack goto to-peers
  }
  chain from-pods {
    type filter hook forward priority filter;
    udp dport ${port} ip daddr @peers counter drop
  }`;

function toVxlanPeer(peer: WantedPeer): VxlanPeer {
  const { probeAddress, ranges, address, publicAddress = address } = peer;
  const addresses = [...new Set([address, publicAddress])];
  const choose = (live?: string) =>
    addresses.find(each => peer.mayStay && each === live) ?? splitEndpoint(peer.endpoint).address;
  return { probeAddress, ranges, addresses, choose };
}

/** Unencrypted. It believes whatever comes from a peer's address. */
export class VxlanCable implements Cable {
  readonly name = 'vxlan';
  readonly #link: VxlanLink;

  constructor(private readonly address: string) {
    this.#link = new VxlanLink({ device, port, table: NFT_TABLES.cable, hooks: hooks(address) });
  }

  ensureDevice(network: Network, own: OwnEnd): Promise<Network> {
    return this.#link.ensure(network, own, this.address);
  }

  setPeers(peers: () => WantedPeer[], network: Network): Promise<Map<string, Traffic>> {
    return this.#link.setPeers(peers().map(toVxlanPeer), network);
  }

  nextHop(peer: Peer): string {
    return peer.probeAddress;
  }

  remove(): Promise<void> {
    return removeFromNode({ tables: [], devices: [device], nftTables: [NFT_TABLES.cable] });
  }
}
