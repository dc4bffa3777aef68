import { isNodeReady, KubeNode, Pod } from '@atoll/kube';
import { CABLE_COMMANDS, NETWORK_COMMANDS, NodeCommand } from './nodeCommands';

/** All three use the host's network, so the later ones can stand in for a route agent that is down. */
const ON_HOST = ['route-agent', 'gateway', 'tunnel-device'];
/** These two share the sockets of the cables' daemons. */
const WITH_CABLES = ['gateway', 'tunnel-device'];

interface Container {
  pod: string;
  container: string;
}

export interface NodePlan {
  node: string;
  commands: (Container & NodeCommand)[];
  logs: (Container & { previous: boolean })[];
  /** Why its network state cannot be read. */
  obstacle?: string;
}

/** The chart names an agent's container after its component. Any other is someone else's. */
function agentIn({ metadata: { name, labels }, spec, status }: Pod) {
  const container = labels?.['app.kubernetes.io/component'];
  if (labels?.['app.kubernetes.io/name'] !== 'atoll-mesh' || !container || !spec?.nodeName)
    return [];
  const { state, lastState } = status?.containerStatuses?.find(c => c.name === container) ?? {};
  return {
    target: { pod: name, container },
    node: spec.nodeName,
    isRunning: Boolean(state?.running),
    hasLog: Boolean(state?.running ?? state?.terminated),
    hasPreviousLog: Boolean(lastState?.terminated),
  };
}

/** What to read on each node. Ready nodes come first, so that dead ones keep none of them waiting. */
export function planNodes(nodes: KubeNode[], pods: Pod[]): NodePlan[] {
  const agents = pods.flatMap(agentIn);
  // With the cable `none`, no agent is meant to be on the hosts.
  const touchesHosts = agents.some(each => ON_HOST.includes(each.target.container));
  const ready = new Set(nodes.filter(isNodeReady).map(each => each.metadata.name));
  const names = new Set([
    ...ready,
    ...nodes.map(each => each.metadata.name),
    ...agents.map(each => each.node),
  ]);

  return [...names].map(node => {
    const own = agents.filter(each => each.node === node);
    const firstRunning = (components: string[]) =>
      components.flatMap(component =>
        own.filter(each => each.isRunning && each.target.container === component),
      )[0]?.target;
    const [host, gateway] = [firstRunning(ON_HOST), firstRunning(WITH_CABLES)];
    return {
      node,
      commands: [
        ...(host ? NETWORK_COMMANDS.map(each => ({ ...host, ...each })) : []),
        ...(gateway ? CABLE_COMMANDS.map(each => ({ ...gateway, ...each })) : []),
      ],
      logs: own.flatMap(({ target, hasLog, hasPreviousLog }) => [
        ...(hasLog ? [{ ...target, previous: false }] : []),
        ...(hasPreviousLog ? [{ ...target, previous: true }] : []),
      ]),
      obstacle: touchesHosts && !host ? 'no agent runs on its host network' : undefined,
    };
  });
}
