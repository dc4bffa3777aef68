import { TunnelStates } from '@atoll/broker';

/** Between gateways with public addresses, silence has the second name. */
const UNANSWERED = ['Down', 'BothBehindNat'];

/**
 * A member's tunnels, each of which is down if its other end says so. A gateway that dies with no
 * standby leaves its last report in the broker, and that says that all is well.
 */
export function agreedConnections({ cluster, connections }: TunnelStates, others: TunnelStates[]) {
  const deniers = new Set(
    others
      .filter(other =>
        other.connections.some(each => each.cluster === cluster && UNANSWERED.includes(each.state)),
      )
      .map(other => other.cluster),
  );
  return connections.map(each =>
    each.state === 'Connected' && deniers.has(each.cluster)
      ? { ...each, state: 'Down' as const }
      : each,
  );
}
