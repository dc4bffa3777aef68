import { Peer } from './planTunnels';

export interface CableState {
  publicKey: string;
  port: number;
  /** The peers that have answered lately. */
  live: Peer[];
}

/** Carries packets between gateways, through the tunnel device. */
export interface Cable {
  /** Makes these the only peers. It may be repeated, and then changes nothing. */
  apply(peers: Peer[]): Promise<CableState>;
}
