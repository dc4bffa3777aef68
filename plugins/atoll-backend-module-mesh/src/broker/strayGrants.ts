import {
  ClusterSet,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Notice, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, parseRecord, serviceKey } from '@atoll/broker';
import { KubeClient, ownerOf, REVOCATION } from '@atoll/kube';
import { grantRecordName } from './brokerObjects';
import { ObservedBroker } from './observeBroker';

/** A grant that has just been withdrawn may still be in the watch. */
export const STRAY_GRACE_MS = 5_000;

type Stray = NonNullable<ClusterSet['status']['strayGrants']>[number];

/**
 * After a restore, the broker may hold grants that the database lacks. Each stays in force, and in the
 * set's status, until someone decides on its service again.
 */
export async function settleStrayGrants(
  { metadata, status }: ClusterSet,
  { grants: records }: ObservedBroker,
  resources: ResourceWriter,
  client: KubeClient,
): Promise<Stray[]> {
  const grants = await resources.list(exportGrantKind, {
    ignoreStatus: true,
    where: ({ spec }) => spec.clusterSet === metadata.name,
  });
  const known = new Set(grants.map(grant => grantRecordName(grant.metadata)));

  async function isSuperseded({ namespace, service, noticedAt }: Stray) {
    const requests = await resources.list(exportRequestKind, {
      where: ({ spec, status: { clusterSet } }) =>
        clusterSet === metadata.name && spec.namespace === namespace && spec.service === service,
    });
    const hasSuccessor = records
      .indexed(serviceKey({ namespace, service }))
      .some(record => known.has(record.metadata.name));
    return requests.some(
      ({ status: { decision } }) =>
        decision &&
        decision.at > noticedAt &&
        (decision.verdict === 'Revoked' || (decision.verdict === 'Approved' && hasSuccessor)),
    );
  }

  const strays: Stray[] = [];
  for (const record of records.items()) {
    const { name } = record.metadata;
    const grant = ownerOf(record) && !known.has(name) && parseRecord(brokerTypes.grant, record);
    if (!grant) continue;
    const stray = status.strayGrants?.find(each => each.name === name) ?? {
      name,
      namespace: grant.namespace,
      service: grant.service,
      noticedAt: new Date().toISOString(),
    };
    if (await isSuperseded(stray)) await client.delete(record, REVOCATION);
    else strays.push(stray);
  }
  strays.sort((a, b) => (a.name < b.name ? -1 : 1));
  await resources.patchStatus(clusterSetKind, metadata, {
    strayGrants: strays.length ? strays : undefined,
  });
  return strays;
}

/** One for all strays that have lasted, or none. */
export function strayNotices({ metadata }: ClusterSet, strays: Stray[], now: number): Notice[] {
  if (!strays.some(each => now - Date.parse(each.noticedAt) >= STRAY_GRACE_MS)) return [];
  return [
    {
      key: 'stray grants',
      to: [],
      title: `Cluster set ${metadata.name} has grants in force that the database lacks`,
      description: `"atollctl describe set ${metadata.name}" lists them as strayGrants. To end one, request its export again, and approve or revoke that`,
      link: '/atoll/network',
      severity: 'high',
    },
  ];
}
