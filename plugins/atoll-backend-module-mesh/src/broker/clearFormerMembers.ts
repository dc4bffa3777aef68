import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { RawRecord } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import { ObservedBroker } from './observeBroker';

/** Deletes the records of former members, which can no longer do that themselves. */
export async function clearFormerMembers(
  set: ClusterSet,
  { gateways, tunnels, services, endpoints, reports }: ObservedBroker,
  client: KubeClient,
): Promise<void> {
  const isLeftOver = ({ metadata }: RawRecord) =>
    !set.spec.clusters.some(cluster => metadata.name.startsWith(`${cluster}.`));
  const records = [services, endpoints, gateways, tunnels, reports].flatMap(each => each.items());
  for (const record of records.filter(isLeftOver)) await client.delete(record);
}
