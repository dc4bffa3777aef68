import { Cluster } from '../kinds/Cluster';

type Connection = NonNullable<NonNullable<Cluster['status']['mesh']>['connections']>[number];

/** A Cluster's view `tunnels`: what its active gateway last told the broker. */
export interface TunnelFigures {
  connections: (Connection & {
    roundTripMs?: number;
    lossPercent?: number;
    sentBytes?: number;
    receivedBytes?: number;
    lastHandshake?: string;
  })[];
  /** Packets from other members that were not admitted. */
  droppedPackets?: number;
}
