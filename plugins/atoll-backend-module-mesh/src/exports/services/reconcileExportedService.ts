import { clusterSetKind, dnsNameOf, ExportedService } from '@atoll/backstage-plugin-atoll-common';
import {
  currentOutput,
  findGlobalCluster,
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';
import { MANAGED_LABEL, multiClusterTypes } from '@atoll/kube';
import { brokerNamespaceOf } from '../../broker/brokerObjects';
import { brokenCalls } from './brokenCalls';
import { describeExportsTask } from './describeExportsTask';
import { hideBrokerAddress } from '../../broker/hideBrokerAddress';

/** The consumers that have the ServiceImport. One that cannot be asked stays as last seen. */
async function importersOf({ spec, status }: ExportedService, context: ReconcileContext) {
  const importers = [];
  for (const cluster of spec.consumers) {
    const serviceImports = await context.observe(cluster, multiClusterTypes.serviceImport, {
      labelSelector: MANAGED_LABEL,
      metadataOnly: true,
      only: { namespace: spec.namespace, name: spec.service },
    });
    const isImporter = serviceImports.synced
      ? serviceImports.get({ namespace: spec.namespace, name: spec.service })
      : status.importers?.includes(cluster);
    if (isImporter) importers.push(cluster);
  }
  return importers;
}

export async function reconcileExportedService(
  service: ExportedService,
  context: ReconcileContext,
): Promise<ReconcileResult<ExportedService['status']>> {
  const { spec } = service;
  const known = { dnsName: dnsNameOf(spec), importers: await importersOf(service, context) };
  const set = await context.resources.get(clusterSetKind, { name: spec.clusterSet });
  const global = await findGlobalCluster(context.resources);
  if (!set || !global) return { ...notReady('BrokerUnknown', 'It has no broker'), status: known };
  const report = context.ask(global.metadata.name, describeExportsTask, {
    ...{ namespace: brokerNamespaceOf(spec.clusterSet), key: serviceKey(spec) },
    ...{ clusters: spec.clusters, exports: set.spec.exports },
  });
  const described = currentOutput(report);
  if (!described)
    return {
      ...notReady('BrokerUnknown', hideBrokerAddress(report.error ?? 'Reading the broker')),
      status: known,
    };

  const conflicts = [...new Set(described.conflicts.map(each => each.reason))].join(', ');
  const origin = `Exported from ${spec.clusters.join(', ')}`;
  const status = { ...known, ...described };
  const exporters = described.exporters
    .filter(each => each.readyEndpoints)
    .map(each => each.cluster);
  if (!exporters.length)
    return { ...notReady('NoEndpoints', `${origin}, but no endpoint is ready`), status };
  const broken = brokenCalls(set.status.members ?? [], { exporters, importers: known.importers });
  return {
    ...(broken.length
      ? notReady('CallsFail', `${origin}, but calls fail. ${broken.join('; ')}`)
      : ready(conflicts ? `${origin}, with ${conflicts}` : origin)),
    status,
  };
}
