import { brokerTypes, parseGrants, parseRecords, RecordType } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';

export async function readBroker(client: KubeClient, namespace: string) {
  const read = async <Spec>(type: RecordType<Spec>) =>
    parseRecords(type, (await client.list(type, { namespace })).items);
  const [[policy], members, gateways, tunnels, reports, grants] = await Promise.all([
    read(brokerTypes.policy),
    read(brokerTypes.member),
    read(brokerTypes.gateway),
    read(brokerTypes.tunnels),
    read(brokerTypes.report),
    client.list(brokerTypes.grant, { namespace }).then(({ items }) => parseGrants(items)),
  ]);
  if (!policy)
    throw new Error(`${namespace} has no MeshPolicy. The hub writes it again when it runs`);
  return { policy, members, gateways, tunnels, reports, grants };
}

export type BrokerFacts = Awaited<ReturnType<typeof readBroker>>;
