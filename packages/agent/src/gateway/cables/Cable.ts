import { CableName, GatewaySpec } from '@atoll/broker';
import { Network } from '../../kernel/readNetwork';
import { Route } from '../../kernel/routingCommands';
import { Peer } from '../planTunnels';
import { GatewayKey } from './GatewayKey';

export type PublicKeys = Pick<GatewaySpec, 'publicKey' | 'ipsecKey'>;

export interface WantedPeer extends Peer {
  /** An address and a port. */
  endpoint: string;
  /** The endpoint that it has already will do. */
  mayStay: boolean;
  /** The probes get no answer through this cable. */
  isDown: boolean;
  /** Of its member. */
  ranges: string[];
  /** It is the gateway of its member that gets the traffic. */
  leads: boolean;
}

export interface Traffic {
  endpoint?: string;
  sentBytes: number;
  receivedBytes: number;
  lastHandshake?: string;
}

export interface OwnEnd {
  probeAddress: string;
  /** Of the cable's device. */
  mtu: number;
}

export class NoDeviceError extends Error {
  override readonly name = 'NoDeviceError';

  constructor(cause: string) {
    super(`${cause}; see this node's atoll-tunnel-device pod`);
  }
}

/** Carries packets between gateways, through one device. Each method may be repeated. */
export interface Cable {
  readonly name: CableName;
  /** Missing for a cable without encryption, which needs no daemon either. */
  readonly key?: GatewayKey;
  /** What it needs besides the routes through its device. */
  readonly routes?: Route[];
  /** Brings the device up, and returns the network as it is afterwards. */
  ensureDevice(network: Network, own: OwnEnd): Promise<Network>;
  /**
   * Makes these the only peers, and returns their traffic by probe address. It asks for them after it
   * has read what is there, so that it undoes no `moveRanges`.
   */
  setPeers(peers: () => WantedPeer[], network: Network, own: OwnEnd): Promise<Map<string, Traffic>>;
  /** Starts to accept their ranges from these peers, in one step. A cable that takes any peer's needs none. */
  moveRanges?(peers: WantedPeer[]): Promise<void>;
  /** The next hop of a route to that peer, if routes must name one. */
  nextHop(peer: Peer): string | undefined;
  /** Takes all but its key off the node. */
  remove(): Promise<void>;
}

export function splitEndpoint(endpoint: string): { address: string; port: number } {
  const [address = '', port] = endpoint.split(':');
  return { address, port: Number(port) };
}
