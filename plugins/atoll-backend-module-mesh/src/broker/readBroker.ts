import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, parseRecords, RawRecord, RecordType } from '@atoll/broker';
import { brokerNamespaceOf } from './brokerObjects';

/**
 * What a set's members have told each other, or why that is not known. It also clears away the
 * records of former members, which can no longer do that themselves.
 */
export async function readBroker(set: ClusterSet, global: string, context: ReconcileContext) {
  const namespace = brokerNamespaceOf(set.metadata.name);
  let unknown: string | undefined;

  async function read<Spec>(type: RecordType<Spec>): Promise<RawRecord[]> {
    const records = await context.observe(global, type);
    if (records.error || !records.synced)
      unknown = records.error ?? unknown ?? 'Reading the broker';
    return records.items().filter(record => record.metadata.namespace === namespace);
  }
  const grants = await read(brokerTypes.grant);
  const gateways = await read(brokerTypes.gateway);
  const services = await read(brokerTypes.service);
  if (unknown) return { unknown };

  const isLeftOver = ({ metadata }: RawRecord) =>
    !set.spec.clusters.some(cluster => metadata.name.startsWith(`${cluster}.`));
  const leftOver = [...gateways, ...services].filter(isLeftOver);
  if (leftOver.length) {
    const client = await context.client(global);
    const endpoints = await client.list(brokerTypes.endpoints, { namespace, metadataOnly: true });
    for (const record of [...endpoints.items.filter(isLeftOver), ...leftOver]) {
      await client.delete(record);
    }
  }
  return {
    grants: parseRecords(brokerTypes.grant, grants),
    gateways: parseRecords(brokerTypes.gateway, gateways),
    services: parseRecords(brokerTypes.service, services),
  };
}
