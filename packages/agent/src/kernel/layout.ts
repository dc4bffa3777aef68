/** Everything that the agents own on a node. They touch nothing else. */
export const CABLES = {
  wireguard: { device: 'atoll-wg', port: 51840, overhead: 80 },
  vxlan: { device: 'atoll-cable', port: 4804, overhead: 50 },
};
export type CableName = keyof typeof CABLES;

export const OVERLAY = { device: 'atoll-vx', port: 4800, overhead: 50 };
export const PROBE_PORT = 4803;

export const ROUTE_TABLES = { fromTunnel: 4800, toGateway: 4801, toTunnel: 4802 };

/**
 * `toGateway` comes before `toTunnel` and is empty on the active gateway, so a failover changes
 * only that table. What workers send goes straight to the tunnel: they may have switched first.
 */
export const RULE_PRIORITIES = { fromOverlay: 147, fromTunnel: 148, toGateway: 149, toTunnel: 150 };

export const NFT_TABLES = {
  routes: 'atoll-routes',
  gateway: 'atoll-gateway',
  cable: 'atoll-cable',
  exports: 'atoll-exports',
};

/** The first outlives a reboot, and the second must not. */
export const DIRECTORIES = { lasting: '/var/lib/atoll', untilReboot: '/run/atoll' };

/** How often kernel state is read back and repaired. */
export const REPAIR_INTERVAL_MS = 3_000;
