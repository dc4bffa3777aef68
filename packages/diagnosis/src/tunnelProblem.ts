import { activeGateway, cablesOf, GatewaySpec, TunnelStates } from '@atoll/broker';

const CAUSES: Record<string, (port: number) => string> = {
  Connecting: () => 'it is still connecting',
  NoGateway: () => 'no gateway of it has come up',
  BothBehindNat: port =>
    `both gateways are behind NAT or a firewall, unless the far one is off. Let UDP ${port} through from one public address to its gateway, or add a member that both can reach`,
};
const noAnswer = (port: number) =>
  `its gateways do not answer. They must be running, and UDP ${port} open between the gateways`;

/** A standby counts too, since a failover would bring the old cable back. */
function unfinishedChange(active: GatewaySpec, gateways: GatewaySpec[]): string[] {
  const [wanted] = cablesOf(active);
  const standbys = gateways.filter(
    each => each.cluster === active.cluster && active.changingStandbys?.includes(each.node),
  );
  return [active, ...standbys]
    .map(gateway => ({ ...gateway, former: cablesOf(gateway).filter(each => each !== wanted) }))
    .filter(({ former }) => former.length)
    .slice(0, 1)
    .map(
      ({ node, former }) =>
        `Its gateway ${node} still uses the cable ${former.join(' and ')}, until every other gateway answers on ${wanted}. If this lasts, check that UDP ${active.port} is open between the gateways`,
    );
}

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
    [
      ...missing,
      ...unfinishedChange(active, gateways),
      ...(report?.refused ?? []).map(each => `Not routed: ${each}`),
    ].join('. ') || undefined
  );
}
