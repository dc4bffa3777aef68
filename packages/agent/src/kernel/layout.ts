import { CableName, OVERLAY_PORT } from '@atoll/broker';

/*
 * Everything that the agents own on a node. Besides, they add two rules to a chain that drops forwarded packets.
 */

/** `keyField` is where a gateway's record has its public key. A cable without one does not encrypt. */
export const CABLES = {
  wireguard: { device: 'atoll-wg', port: 51840, overhead: 80, keyField: 'publicKey' },
  // VXLAN and ESP add 116 bytes, but strongSwan's own ESP takes no VXLAN packet over 1,400.
  ipsec: { device: 'atoll-ipsec', port: 4500, overhead: 150, keyField: 'ipsecKey' },
  vxlan: { device: 'atoll-cable', port: 4804, overhead: 50, keyField: undefined },
} as const satisfies Record<CableName, unknown>;
export const isEncrypted = (cable: CableName) => CABLES[cable].keyField !== undefined;
export const CABLE_DEVICES = Object.values(CABLES).map(each => each.device);

/**
 * The IPsec cable is VXLAN inside ESP. strongSwan wants the tunnels' own end on a device, whose name
 * must be one that CNIs pass over. That device has no port, so what ESP has not taken ends there.
 */
export const IPSEC = { innerPort: 4807, sink: 'cni-atoll' };

/** Probes that come to a cable's port are passed to the first. Probes of a new cable leave from the second. */
export const PORTS = { directProbes: 4808, trials: 4809 };

export const OVERLAY = { device: 'atoll-vx', port: OVERLAY_PORT, overhead: 50 };
/**
 * A node's probes leave by `podEnd` under `address`, and come in again at `nodeEnd`. From there the
 * node forwards them, as it does a pod's packets.
 */
export const LOOP = { podEnd: 'atoll-probe', nodeEnd: 'atoll-probe-in', address: '169.254.48.3' };
/** All of the devices' names begin so. */
export const DEVICE_PREFIX = 'atoll-';

export const ROUTE_TABLES = {
  fromTunnel: 4800,
  toGateway: 4801,
  toTunnel: 4802,
  checks: 4803,
  loop: 4804,
  trials: 4805,
  /** strongSwan fills it, where ESP runs outside the kernel. */
  ipsec: 4806,
};

/**
 * `toGateway` comes before `toTunnel` and is empty on the active gateway, so a failover changes
 * only that table. What workers send goes straight to the tunnel: they may have switched first.
 *
 * All lie between Cilium's rule for the local table, 100, and its rules for pods' egress, from 109.
 */
export const RULE_PRIORITIES = {
  fromOverlay: 101,
  loop: 102,
  checks: 103,
  fromTunnel: 104,
  trials: 104,
  toGateway: 105,
  toTunnel: 106,
};

/** Of source translation. Only a connection's first counts, and kindnet's comes at 90. */
export const SNAT_PRIORITY = 80;

/**
 * What one table tells the next about a packet. CNIs use every bit of its mark, so this goes in its
 * priority, which the kernel resets when it forwards a packet or takes it from a pod.
 */
export const STAMPS = { leaving: 'a7ff:10', arriving: 'a7ff:20', checked: 'a7ff:30' };

/**
 * A node that checks its pods' calls says so in the time to live of its VXLAN packets. No pod can set
 * that, and it ends with the table that an older agent replaces.
 */
export const CHECKED_TTL = { sent: 200, least: 170 };

/**
 * A gateway that lets out only checked calls says so in each call's own time to live. Forwarding
 * lowers it, so no pod's packet arrives with the highest by itself.
 */
export const VOUCHED_TTL = 255;

export const NFT_TABLES = {
  routes: 'atoll-routes',
  calls: 'atoll-calls',
  gateway: 'atoll-gateway',
  cable: 'atoll-cable',
  ipsec: 'atoll-ipsec',
  exports: 'atoll-exports',
  machines: 'atoll-machines',
};

/** The first outlives a reboot, and the second must not. The third is the container runtime's. */
export const DIRECTORIES = {
  lasting: '/var/lib/atoll',
  untilReboot: '/run/atoll',
  cniResults: '/var/lib/cni/results',
};

/** How often kernel state is read back and repaired. */
export const REPAIR_INTERVAL_MS = 3_000;
/** Reading back costs more with every range, so a large set does it less often. */
export const repairIntervalMs = (ranges: number) =>
  Math.min(Math.max(REPAIR_INTERVAL_MS, ranges * 75), 15_000);
