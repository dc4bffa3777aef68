const SHORTEST_MS = 10_000;
/** What the hub spends on probes then stays the same, however large the fleet. */
const PROBES_A_SECOND = 15;

/**
 * An open watch outlives a revoked token, so only a new request shows that the account works. A
 * cluster that is cut off needs no probe to be noticed: its connection's pings go unanswered.
 * `chance`, from 0 to 1, keeps a large fleet's probes from falling due together.
 */
export const probeIntervalMs = (fleetSize: number, chance: number) =>
  Math.max(SHORTEST_MS, ((fleetSize * 1000) / PROBES_A_SECOND) * (0.75 + chance / 2));
