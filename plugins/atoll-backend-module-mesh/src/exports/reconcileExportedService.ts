import { clusterSetKind, dnsNameOf, ExportedService } from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';
import { MANAGED_LABEL, multiClusterTypes } from '@atoll/kube';
import { findGlobalCluster } from '../broker/findGlobalCluster';
import { observeBroker } from '../broker/observeBroker';
import { brokenCalls } from './brokenCalls';
import { describeExports } from './describeExports';

/** The consumers that have the ServiceImport. One that cannot be asked stays as last seen. */
async function importersOf({ spec, status }: ExportedService, context: ReconcileContext) {
  const importers = [];
  for (const cluster of spec.consumers) {
    const imports = await context.observe(cluster, multiClusterTypes.serviceImport, {
      labelSelector: MANAGED_LABEL,
      metadataOnly: true,
    });
    const isImporter = imports.synced
      ? imports.get({ namespace: spec.namespace, name: spec.service })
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
  const broker = global && (await observeBroker(spec.clusterSet, global.metadata.name, context));
  if (!set || !broker || broker.unknown) {
    return { ...notReady('BrokerUnknown', broker?.unknown ?? 'It has no broker'), status: known };
  }

  const described = describeExports(serviceKey(spec), spec.clusters, set.spec.exports, broker);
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
