import { Liveness } from '../../probes/Liveness';

// WireGuard repeats a handshake after five seconds.
const TRY_MS = 6_000;

/** Where a peer may be reached: at its node's own address, at its public one, or through a third member. */
export interface Ways {
  inside: string;
  outside?: string;
  relay?: string;
  /** The one of these that worked last. A daemon that has restarted knows none. */
  last?: string;
}

export interface WayFacts {
  tunnel: Pick<Liveness, 'isReachable' | 'silentMs'>;
  /** The ways on which it answers probes outside the tunnel. */
  answers: { inside: boolean; outside: boolean };
  /** Set while the tunnel goes through a third member. */
  relayed?: { isRelayUp: boolean };
}

/** Each round of turns tries another, so that one that passes nothing on holds no pair up. */
export const relayOfTheMoment = <T>(candidates: T[], now: number): T | undefined =>
  candidates[Math.floor(now / (3 * TRY_MS)) % candidates.length];

/**
 * Which way to send to a peer. The inside one comes first, and all take turns while the tunnel is
 * down. Turns go by the clock, so that both sides try the same kind at once.
 *
 * `mayStay` leaves a working tunnel where it is: behind NAT, a peer is wherever its packets come from.
 */
export function chooseEndpoint(
  { inside, outside = inside, relay, last = inside }: Ways,
  { tunnel, answers, relayed }: WayFacts,
  now: number,
): { endpoint: string; mayStay: boolean } {
  const moveTo = (endpoint: string) => ({ endpoint, mayStay: false });
  if (!tunnel.isReachable && tunnel.silentMs > TRY_MS) {
    const turns = [inside, outside, relay ?? outside];
    return moveTo(turns[Math.floor(now / TRY_MS) % turns.length] ?? inside);
  }
  if (answers.inside) return moveTo(inside);
  if (relayed && answers.outside) return moveTo(outside);
  if (relayed && relay && !relayed.isRelayUp) return moveTo(relay);
  return { endpoint: last, mayStay: true };
}
