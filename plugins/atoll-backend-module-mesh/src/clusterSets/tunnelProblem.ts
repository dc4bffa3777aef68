import { activeGateway, GatewaySpec } from '@atoll/broker';

/** Says which of a member's tunnels is missing, or nothing if it has them all. */
export function tunnelProblem(
  cluster: string,
  members: string[],
  gateways: GatewaySpec[],
): string | undefined {
  const active = activeGateway(gateways, cluster);
  if (!active) return 'It has no gateway. Label a node with atoll.dev/gateway=true';
  const cutOff = members.filter(other => other !== cluster && !active.connectedTo.includes(other));
  return cutOff.length ? `No tunnel to ${cutOff.join(', ')}` : undefined;
}
