import { inClusterConnection, KubeClient, messageOf } from '@atoll/kube';
import { Connector } from './connector/Connector';
import { readConnectorSettings } from './connector/readConnectorSettings';
import { Discovery } from './discovery/Discovery';
import { leaveClusterSet } from './discovery/leaveClusterSet';
import { zoneResolves } from './discovery/wiring/zoneResolves';
import { DnsAgent } from './dns/DnsAgent';
import { Gateway } from './gateway/Gateway';
import { provideTunnelDevice } from './gateway/cables/provideTunnelDevice';
import { RouteAgent } from './routeAgent/RouteAgent';
import { connectToBroker } from './runtime/connectToBroker';
import { log } from './runtime/log';
import { runAgent } from './runtime/runAgent';
import { setting } from './runtime/setting';
import { verifyPaths } from './verify/verifyPaths';

const inCluster = () => ({
  local: new KubeClient(inClusterConnection()),
  namespace: setting('ATOLL_NAMESPACE'),
  log,
});
const asMember = () => {
  const context = inCluster();
  return { ...context, cluster: setting('ATOLL_CLUSTER'), broker: connectToBroker(context) };
};
const wiring = () => ({ wiring: setting('ATOLL_DNS_WIRING'), zoneResolves });
const onNode = () => ({
  node: setting('ATOLL_NODE'),
  address: setting('ATOLL_NODE_ADDRESS'),
  cable: setting('ATOLL_CABLE'),
});

const commands = new Map<string, () => Promise<void>>([
  ['gateway', () => runAgent(new Gateway({ ...asMember(), ...onNode() }))],
  ['tunnel-device', provideTunnelDevice],
  ['route-agent', () => runAgent(new RouteAgent({ ...inCluster(), ...onNode() }))],
  ['discovery', () => runAgent(new Discovery(asMember(), wiring()))],
  ['dns', async () => runAgent(await DnsAgent.start(inCluster(), setting('ATOLL_DNS_PORT')))],
  ['connector', () => runAgent(new Connector(readConnectorSettings()))],
  ['verify', () => verifyPaths(process.argv.slice(3))],
  ['leave', () => leaveClusterSet(inCluster())],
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
