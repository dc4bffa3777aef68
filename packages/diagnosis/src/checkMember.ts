import { isIPv4 } from 'node:net';
import { cidrContains, isInRanges, MESH_NAMESPACE, PUBLIC_ADDRESS_ANNOTATION } from '@atoll/broker';
import { isPodReady, pausedForMs } from '@atoll/kube';
import { fail, Finding, pass, warn } from './Finding';
import { nodeProblem } from './nodeProblem';
import { BrokerFacts } from './readBroker';
import { MemberFacts } from './readMember';
import { tunnelProblem } from './tunnelProblem';
import { gatewayNodes, podsOf, whyNoGateway, whyNotReady } from './whyNoGateway';

const checksOf = (cluster: string, broker?: BrokerFacts) =>
  broker?.tunnels.find(each => each.cluster === cluster)?.nodes;

/** Of one component, or of all. */
export function checkAgents(cluster: string, facts: MemberFacts, only?: string): Finding {
  const name = `${cluster}: ${only ?? 'agents'}`;
  const components = [
    ...['discovery', 'dns'],
    ...(facts.hasGateways ? ['gateway', 'route-agent'] : []),
    ...(facts.hasTunnelDevices ? ['tunnel-device'] : []),
  ].filter(each => !only || each === only);

  for (const { metadata } of components.includes('gateway') ? gatewayNodes(facts) : []) {
    const typed = metadata.annotations?.[PUBLIC_ADDRESS_ANNOTATION]?.trim();
    if (typed && !isIPv4(typed)) {
      return fail(
        name,
        `${PUBLIC_ADDRESS_ANNOTATION} of ${metadata.name} is "${typed}"`,
        'Give it an IPv4 address, or remove it',
      );
    }
  }
  for (const component of components.filter(each => !podsOf(facts, each).some(isPodReady))) {
    const [pod] = podsOf(facts, component);
    if (pod) return fail(name, `No atoll-${component} pod is ready`, whyNotReady(pod, facts));
    const remedy =
      component === 'gateway'
        ? whyNoGateway(facts)
        : `See why: kubectl -n ${MESH_NAMESPACE} describe deployments,daemonsets -l app.kubernetes.io/component=${component}`;
    return fail(name, `There is no atoll-${component} pod`, remedy);
  }
  const pods = components
    .flatMap(each => podsOf(facts, each))
    .filter(pod => !pod.metadata.deletionTimestamp);
  const unready = pods.find(pod => !isPodReady(pod));
  if (unready) return warn(name, 'A pod is not ready', whyNotReady(unready, facts));
  const paused = facts.nodes.filter(node => pausedForMs(node)).map(node => node.metadata.name);
  return paused.length && components.includes('route-agent')
    ? warn(
        name,
        `Nothing is repaired on ${paused.join(', ')}`,
        'Remove the annotation atoll.dev/paused-until',
      )
    : pass(name, `${pods.length} ready`);
}

function checkRanges(
  cluster: string,
  { state, dataplane }: MemberFacts,
  broker?: BrokerFacts,
): Finding {
  const name = `${cluster}: ranges`;
  const member = broker?.members.find(each => each.cluster === cluster);
  if (broker && !member) {
    return fail(
      name,
      'The hub has not admitted its ranges',
      'The status of the cluster set says why',
    );
  }
  const pods = member?.podCidrs ?? state?.localPods;
  if (!pods) return warn(name, 'They are not known without the broker');
  for (const range of state?.remote ?? []) {
    const covered = dataplane.nodeAddresses.find(address => cidrContains(range, address));
    if (covered) {
      return fail(
        name,
        `${range} covers the node at ${covered}, and is not routed`,
        'Set spec.mesh.excludeCidrs on the cluster that has that range',
      );
    }
  }
  const [stray] = (checksOf(cluster, broker)?.strays ?? []).filter(each => !isInRanges(pods, each));
  if (stray) {
    return warn(
      name,
      `The pod at ${stray} is outside ${pods.join(', ')}, and reaches no other member`,
      "Unless that is meant, correct the cluster's spec.network.podCidrs",
    );
  }
  const unrouted = member?.unroutedCidrs?.map(each => `; ${each} stays inside the cluster`) ?? [];
  const global = member?.globalCidrs?.map(each => `${each.local} as ${each.global}`);
  return pass(
    name,
    `${(global ?? [...pods, ...(member?.serviceCidrs ?? [])]).join(', ')}${unrouted.join('')}${dataplane.isDualStack ? '; its IPv6 ranges are not used' : ''}`,
  );
}

/** To the given members, or to all. */
export function checkTunnels(
  cluster: string,
  facts: MemberFacts,
  broker?: BrokerFacts,
  to?: string[],
): Finding {
  const name = `${cluster}: tunnels`;
  if (!facts.hasGateways)
    return pass(name, 'The set has cable: none, so its pod networks must be routed already');
  const obstacle = whyNoGateway(facts);
  if (obstacle) return fail(name, 'It has no gateway', obstacle);
  const members = to ?? broker?.members.map(each => each.cluster);
  const problem = broker && tunnelProblem(cluster, members ?? [], broker);
  if (problem) return fail(name, problem);
  if (!facts.state)
    return fail(name, 'No gateway has been active', "Read the log of a gateway's pod");
  const down = facts.state.unreachable.filter(each => members?.includes(each) ?? true);
  if (down.length) {
    return fail(
      name,
      `No tunnel to ${down.join(', ')}`,
      'Its gateways must be running, and the UDP port open between the gateways',
    );
  }
  // Gateways that have died leave their last report behind.
  const dissenting = (broker?.tunnels ?? [])
    .filter(report => members?.includes(report.cluster))
    .filter(report =>
      report.connections.some(
        each => each.cluster === cluster && ['Down', 'BothBehindNat'].includes(each.state),
      ),
    )
    .map(report => report.cluster);
  if (dissenting.length) {
    return warn(
      name,
      `It last reported them up, but ${dissenting.join(', ')} gets no answer from it`,
      'Check that its gateway nodes are running',
    );
  }
  const active = facts.state.gateways.find(each => each.term)?.node;
  const times = (broker?.tunnels.find(each => each.cluster === cluster)?.connections ?? [])
    .filter(each => members?.includes(each.cluster))
    .map(
      each =>
        `; ${each.cluster} answers in ${each.roundTripMs} ms${each.relay ? `, relayed by ${each.relay}` : ''}`,
    );
  return pass(name, `Up through ${active}${times.join('')}`);
}

/** Whether each node's own probes get through the mesh. */
export function checkNodes(cluster: string, facts: MemberFacts, broker?: BrokerFacts): Finding {
  const name = `${cluster}: nodes`;
  if (!facts.hasGateways) return pass(name, 'The mesh does not touch them');
  if (!broker) return warn(name, 'Their way through the mesh is not known without the broker');
  const report = broker.tunnels.find(each => each.cluster === cluster);
  if (!report?.nodes) {
    return warn(
      name,
      'No gateway has reported on them',
      'Agents before 0.2.0 do not. See "atollctl upgrade --set"',
    );
  }
  const problem = nodeProblem(report);
  if (problem) return fail(name, problem);
  return report.connections.some(each => each.state === 'Connected')
    ? pass(name, `${report.nodes.total} of ${report.nodes.total} reach another member`)
    : pass(name, 'They report to the gateway, and have no other member to reach');
}

export function checkDnsWiring(cluster: string, facts: MemberFacts, broker?: BrokerFacts): Finding {
  const name = `${cluster}: DNS wiring`;
  if (facts.isClusterDnsDown)
    return fail(
      name,
      "The cluster's own DNS has no ready pod",
      'See why: kubectl -n kube-system describe deployments -l k8s-app=kube-dns',
    );
  if (!broker) return warn(name, 'It is not known without the broker');
  const dns = broker.reports.find(each => each.cluster === cluster)?.dns;
  if (!dns)
    return fail(
      name,
      'Its discovery agent has never reported',
      'Check that its pods reach the broker',
    );
  return dns.problem
    ? fail(name, dns.problem)
    : pass(name, `clusterset.local is wired, by ${dns.wiring}`);
}

function checkLoadBalancers(cluster: string, { pendingLoadBalancers: nodes }: MemberFacts) {
  if (!nodes.length) return [];
  const remedy = `The cluster needs a controller for UDP load balancers. See what it says: kubectl -n ${MESH_NAMESPACE} describe services -l app.kubernetes.io/component=load-balancer`;
  return [warn(`${cluster}: load balancers`, `No address yet for ${nodes.join(', ')}`, remedy)];
}

export function checkMember(cluster: string, facts: MemberFacts, broker?: BrokerFacts): Finding[] {
  const { cni = 'none', kubeProxy = 'none', obstacle } = facts.dataplane;
  const name = `${cluster}: CNI and kube-proxy`;
  return [
    checkAgents(cluster, facts),
    checkRanges(cluster, facts, broker),
    checkTunnels(cluster, facts, broker),
    ...checkLoadBalancers(cluster, facts),
    checkNodes(cluster, facts, broker),
    checkDnsWiring(cluster, facts, broker),
    facts.hasGateways && obstacle ? warn(name, obstacle) : pass(name, `${cni}, ${kubeProxy}`),
  ];
}
