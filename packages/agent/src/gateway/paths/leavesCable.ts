import { CableName, cablesOf, GatewaySpec } from '@atoll/broker';
import { Liveness } from '../../probes/Liveness';

// A peer that is off for longer must not keep the old cable, which may be the unencrypted one, in being.
const PATIENCE_MS = 30_000;

/** Whether a tunnel moves from the set's former cable to its new one. It stays while only the former can work. */
export function leavesCable(
  former: CableName,
  peer: GatewaySpec,
  onFormer: Pick<Liveness, 'isReachable' | 'silentMs'>,
  onNew: Pick<Liveness, 'isAnswering'>,
): boolean {
  if (onNew.isAnswering) return true;
  if (onFormer.isReachable) return false;
  return !cablesOf(peer).includes(former) || onFormer.silentMs > PATIENCE_MS;
}
