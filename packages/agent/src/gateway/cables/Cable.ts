import { Network } from '../../kernel/readNetwork';
import { Peer } from '../planTunnels';

export interface WantedPeer extends Peer {
  endpoint: string;
  /** The endpoint that it has already will do. */
  mayStay: boolean;
  /** What goes to it, besides its probe address. */
  ranges: string[];
}

export interface Traffic {
  endpoint?: string;
  sentBytes: number;
  receivedBytes: number;
  lastHandshake?: string;
}

/** Carries packets between gateways, through one device. Each method may be repeated. */
export interface Cable {
  readonly layout: { device: string; port: number; overhead: number };
  /** Missing for a cable without encryption. */
  readonly publicKey?: string;
  /** Brings the device up, and returns the network as it is afterwards. */
  ensureDevice(network: Network, own: { probeAddress: string; mtu: number }): Promise<Network>;
  /** Makes these the only peers. Returns their traffic, by probe address. */
  setPeers(peers: WantedPeer[], network: Network): Promise<Map<string, Traffic>>;
  /** Starts to accept these peers' ranges from them, in one step. A cable that takes any peer's needs none. */
  moveRanges?(peers: WantedPeer[]): Promise<void>;
  /** The next hop of a route to that peer, if routes must name one. */
  nextHop(peer: Peer): string | undefined;
}
