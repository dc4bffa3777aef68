import {
  ClusterSet,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { currentOutput, Notice, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';
import { inSet } from '../clusterSets/inSet';
import { brokerNamespaceOf, grantRecordName } from './brokerObjects';
import { clearBrokerTask } from './clearBrokerTask';
import { BrokerReport } from './readBrokerTask';

type Stray = NonNullable<ClusterSet['status']['strayGrants']>[number];

/**
 * After a restore, the broker may contain grants that the database lacks. Each stays in force, and in the
 * set's status, until someone decides on its service again. The same order clears former members' records.
 */
export async function clearBroker(
  set: ClusterSet,
  { global, broker: { grants: records } }: { global: string; broker: BrokerReport },
  context: ReconcileContext,
): Promise<{ strays: Stray[]; error?: string }> {
  const { metadata, spec, status } = set;
  const { resources } = context;
  const grants = await resources.list(exportGrantKind, { ...inSet(set), ignoreStatus: true });
  const known = new Set(grants.map(grant => grantRecordName(grant.metadata)));

  async function isSuperseded({ namespace, service, noticedAt }: Stray) {
    const requests = await resources.list(exportRequestKind, {
      where: ({ spec, status: { clusterSet } }) =>
        clusterSet === metadata.name && spec.namespace === namespace && spec.service === service,
    });
    const hasSuccessor = records.some(
      ({ name, spec }) =>
        known.has(name) && serviceKey(spec) === serviceKey({ namespace, service }),
    );
    return requests.some(
      ({ status: { decision } }) =>
        decision &&
        decision.at > noticedAt &&
        (decision.verdict === 'Revoked' || (decision.verdict === 'Approved' && hasSuccessor)),
    );
  }

  const noted = new Map(status.strayGrants?.map(each => [each.name, each]));
  const suspects = records.filter(({ name, isAtolls }) => isAtolls && !known.has(name));
  const superseded: string[] = [];
  for (const stray of suspects.flatMap(({ name }) => noted.get(name) ?? []))
    if (await isSuperseded(stray)) superseded.push(stray.name);
  const report = context.ask(global, clearBrokerTask, {
    ...{ namespace: brokerNamespaceOf(metadata.name), members: spec.clusters, superseded },
    strays: suspects.map(each => each.name),
  });

  const present = currentOutput(report) ?? [];
  const strays = suspects.flatMap(({ name, spec: { namespace, service } }) => {
    const noticed = present.includes(name)
      ? { name, namespace, service, noticedAt: new Date().toISOString() }
      : [];
    return noted.get(name) ?? noticed;
  });
  await resources.patchStatus(clusterSetKind, metadata, {
    strayGrants: strays.length ? strays : undefined,
  });
  return { strays, error: report.error };
}

/** One for all strays, or none. */
export function strayNotices({ metadata }: ClusterSet, strays: Stray[]): Notice[] {
  if (!strays.length) return [];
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
