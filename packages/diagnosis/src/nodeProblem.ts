import { NodeChecks, OVERLAY_PORT, PROBE_PORT, TunnelStates } from '@atoll/broker';

type State = NodeChecks['faults'][number]['state'];

const CAUSES: Record<State, (nodes: string, gateway: string) => string> = {
  Cut: (nodes, gateway) =>
    `${nodes} cannot reach other clusters. UDP ${OVERLAY_PORT} must be open to and from the gateway ${gateway}, and both nodes must forward packets from and to the devices atoll-*`,
  Silent: (nodes, gateway) =>
    `The gateway ${gateway} hears nothing from ${nodes}. The node must be up, its route agent running, and UDP ${PROBE_PORT} open to the gateway`,
  Unproven: nodes => `The way from ${nodes} is still being checked`,
};

/** Says which of a member's nodes do not get through the mesh and why, or nothing if all do. */
export function nodeProblem(
  report: TunnelStates | undefined,
  states: State[] = ['Cut', 'Silent', 'Unproven'],
): string | undefined {
  if (!report?.nodes) return undefined;
  const { faults, failing } = report.nodes;
  const causes = states.flatMap(state => {
    const nodes = faults.filter(each => each.state === state).map(each => each.node);
    return nodes.length ? CAUSES[state](nodes.join(', '), report.node) : [];
  });
  if (causes.length && failing > faults.length) causes.push(`${failing} nodes fail in all`);
  return causes.join('. ') || undefined;
}
