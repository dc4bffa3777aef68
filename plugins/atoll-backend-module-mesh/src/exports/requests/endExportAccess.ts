import {
  clusterSetKind,
  ExportRequest,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, ReconcileContext, resourceKey } from '@atoll/backstage-plugin-atoll-node';
import { multiClusterTypes, ObjectName, ownerOf } from '@atoll/kube';
import { fittedGrant, replaceGrant } from './grants';
import { endOf } from './grantScope';
import { exportingClusters } from './requestPhase';

export const deleteExportTask: ClusterTask<ObjectName & { owner: string }, void> = {
  name: 'delete-service-export',
  async run({ owner, ...name }, context) {
    const client = await context.client();
    const live = await client.get(multiClusterTypes.serviceExport, name);
    if (live && ownerOf(live) === owner) {
      await context.permitRevocation();
      await client.delete(live);
    }
    return { output: undefined };
  },
};

/** An open set has no grants, so there an export ends with its ServiceExport. */
function deleteServiceExports(request: ExportRequest, context: ReconcileContext) {
  const { metadata, spec, status } = request;
  const facts = { isOpenSet: true, sources: [], now: Date.now() };
  const kept = metadata.deletionTimestamp ? [] : exportingClusters(request, facts);
  const known = new Set([...spec.clusters, ...(status.sources ?? []).map(each => each.cluster)]);
  const ended = [...known].filter(cluster => !kept.includes(cluster));
  const order = {
    namespace: spec.namespace,
    name: spec.service,
    owner: resourceKey(exportRequestKind.kind, metadata),
  };
  for (const cluster of ended) context.ask(cluster, deleteExportTask, order);
}

/** Takes away what the request no longer asks for, or has lost, and adds nothing. */
export async function endExportAccess(request: ExportRequest, context: ReconcileContext) {
  const { resources } = context;
  if (request.metadata.deletionTimestamp) await replaceGrant(request, undefined, resources);
  else await fittedGrant(request, resources);
  const name = request.status.clusterSet ?? '';
  const set = await resources.get(clusterSetKind, { name }, { ignoreStatus: true });
  const remainingMs = endOf(request.spec) - Date.now();
  if (set?.spec.exports === 'open') deleteServiceExports(request, context);
  return { requeueAfterMs: remainingMs > 0 ? remainingMs : undefined };
}
