import { inClusterConnection, KubeClient, messageOf } from '@atoll/kube';
import { Agent } from './runtime/Agent';
import { connectToBroker } from './runtime/connectToBroker';
import { log } from './runtime/log';
import { runAgent } from './runtime/runAgent';
import { setting } from './runtime/setting';

const inCluster = () => ({
  local: new KubeClient(inClusterConnection()),
  namespace: setting('ATOLL_NAMESPACE'),
  log,
});
const asMember = () => {
  const context = inCluster();
  return { ...context, cluster: setting('ATOLL_CLUSTER'), broker: connectToBroker(context) };
};
const onNode = () => ({ node: setting('ATOLL_NODE'), address: setting('ATOLL_NODE_ADDRESS') });

/** Each loads its own code only, since the others' would take memory on every node. */
const agents: Record<string, () => Promise<Agent>> = {
  async gateway() {
    const { Gateway } = await import('./gateway/Gateway');
    return new Gateway({ ...asMember(), ...onNode() });
  },
  async 'route-agent'() {
    const { RouteAgent } = await import('./routeAgent/RouteAgent');
    return new RouteAgent({ ...inCluster(), ...onNode() });
  },
  async discovery() {
    const { Discovery } = await import('./discovery/Discovery');
    const { zoneResolves } = await import('./discovery/wiring/zoneResolves');
    return new Discovery(asMember(), { wiring: setting('ATOLL_DNS_WIRING'), zoneResolves });
  },
  async dns() {
    const { DnsAgent } = await import('./dns/DnsAgent');
    return DnsAgent.start(inCluster(), setting('ATOLL_DNS_PORT'));
  },
  async connector() {
    const { Connector } = await import('./connector/Connector');
    const { readConnectorSettings } = await import('./connector/readConnectorSettings');
    return new Connector(readConnectorSettings());
  },
};

const commands = new Map<string, () => Promise<void>>([
  ...Object.entries(agents).map(
    ([name, start]) => [name, async () => runAgent(await start())] as const,
  ),
  ['verify', async () => (await import('./verify/verifyPaths')).verifyPaths(process.argv.slice(3))],
  ['leave', async () => (await import('./discovery/leaveClusterSet')).leaveClusterSet(inCluster())],
]);

async function main(name = ''): Promise<void> {
  const command = commands.get(name);
  if (!command) throw new Error(`Usage: atoll-agent ${[...commands.keys()].join(' | ')}`);
  await command();
}

main(process.argv[2]).then(
  () => process.exit(0),
  (error: unknown) => {
    log.fatal(messageOf(error));
    process.exit(1);
  },
);
