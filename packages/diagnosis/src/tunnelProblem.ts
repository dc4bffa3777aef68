import { activeGateway, GatewaySpec, TunnelStates } from '@atoll/broker';

const CAUSES: Record<string, (port: number) => string> = {
  Connecting: () => 'it is still connecting',
  NoGateway: () => 'no gateway of it has come up',
  BothBehindNat: port =>
    `both gateways are behind NAT. Forward UDP ${port} from one public address to its gateway`,
};
const noAnswer = (port: number) =>
  `its gateways do not answer. They must be running, and UDP ${port} open between the gateways`;

/** Says which of a member's tunnels is missing and why, or nothing if it has them all. */
export function tunnelProblem(
  cluster: string,
  members: string[],
  { gateways, tunnels }: { gateways: GatewaySpec[]; tunnels: TunnelStates[] },
): string | undefined {
  const active = activeGateway(gateways, cluster);
  if (!active)
    return 'It has no gateway. That takes a ready pod on a node with the label atoll.dev/gateway=true, and a diagnosis says which is missing';
  const report = tunnels.find(each => each.cluster === cluster);
  const missing = members
    .filter(other => other !== cluster && !active.connectedTo.includes(other))
    .map(other => {
      const state = report?.connections.find(each => each.cluster === other)?.state ?? 'Connecting';
      return `No tunnel to ${other}: ${(CAUSES[state] ?? noAnswer)(active.port)}`;
    });
  return (
    [...missing, ...(report?.refused ?? []).map(each => `Not routed: ${each}`)].join('. ') ||
    undefined
  );
}
