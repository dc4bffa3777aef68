import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, RawRecord } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import { ObservedBroker } from './observeBroker';

/** Deletes the records of former members, which can no longer do that themselves. */
export async function clearFormerMembers(
  set: ClusterSet,
  { namespace, gateways, services, reports }: ObservedBroker,
  client: KubeClient,
): Promise<void> {
  const isLeftOver = ({ metadata }: RawRecord) =>
    !set.spec.clusters.some(cluster => metadata.name.startsWith(`${cluster}.`));
  const leftOver = [gateways, services, reports].flatMap(each => each.items()).filter(isLeftOver);
  if (!leftOver.length) return;
  const endpoints = await client.list(brokerTypes.endpoints, { namespace, metadataOnly: true });
  for (const record of [...endpoints.items.filter(isLeftOver), ...leftOver]) {
    await client.delete(record);
  }
}
