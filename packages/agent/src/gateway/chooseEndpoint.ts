import { GatewaySpec } from '@atoll/broker';
import { Liveness } from '../probes/Liveness';

// WireGuard repeats a handshake after five seconds.
const TRY_MS = 6_000;

/**
 * Which of a peer's addresses to send to. The private one comes first, and both take turns while
 * the tunnel is down. Turns go by the clock, so that both sides try the same kind at once.
 *
 * `mayStay` leaves a working tunnel where it is: behind NAT, a peer is wherever its packets come from.
 */
export function chooseEndpoint(
  { address, publicAddress }: Pick<GatewaySpec, 'address' | 'publicAddress'>,
  tunnel: Pick<Liveness, 'isReachable' | 'silentMs'>,
  direct: Pick<Liveness, 'isAnswering'>,
  now: number,
): { endpoint: string; mayStay: boolean } {
  if (direct.isAnswering) return { endpoint: address, mayStay: false };
  if (tunnel.isReachable) return { endpoint: address, mayStay: true };
  const isPublicTurn = tunnel.silentMs > TRY_MS && Math.floor(now / TRY_MS) % 2 === 1;
  return { endpoint: isPublicTurn ? (publicAddress ?? address) : address, mayStay: false };
}
