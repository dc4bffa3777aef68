/** Everything that the agents own on a node. They touch nothing else. */
export const TUNNEL = { device: 'atoll-wg', port: 51840, overhead: 80 };
export const OVERLAY = { device: 'atoll-vx', port: 4800, id: 4800, overhead: 50 };

export interface RouteTable {
  id: number;
  /** Of the rule that leads to it. */
  priority: number;
  /** Only packets that came in on this device use it. */
  incoming?: string;
}

/**
 * `toGateway` comes before `toTunnel` and is empty on the active gateway. So a standby keeps its
 * tunnel routes in place, and a failover changes only what the route agents own.
 */
export const ROUTE_TABLES = {
  fromTunnel: { id: 4800, priority: 148, incoming: TUNNEL.device },
  toGateway: { id: 4801, priority: 149 },
  toTunnel: { id: 4802, priority: 150 },
} satisfies Record<string, RouteTable>;

/** How often kernel state is read back and repaired. */
export const REPAIR_INTERVAL_MS = 3_000;
