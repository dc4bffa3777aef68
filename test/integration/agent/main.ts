// The agents' own classes, with connections from the environment where a pod has mounted files.
import { KubeClient } from '@atoll/kube';
import { Discovery } from '../../../packages/agent/src/discovery/Discovery';
import { DnsAgent } from '../../../packages/agent/src/dns/DnsAgent';
import { log } from '../../../packages/agent/src/runtime/log';

const { cluster, local, broker, dnsPort } = JSON.parse(process.env.ATOLL_AGENT_SETTINGS);
const context = { local: new KubeClient(local), namespace: 'atoll-mesh', log };
if (dnsPort) {
  void DnsAgent.start(context, dnsPort, '127.0.0.1');
} else {
  new Discovery(
    { ...context, cluster, broker: { ...broker, client: new KubeClient(broker.connection) } },
    { wiring: 'manual', zoneResolves: async () => true },
  );
}
