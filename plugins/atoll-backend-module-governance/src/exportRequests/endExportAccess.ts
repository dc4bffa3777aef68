import {
  clusterSetKind,
  ExportRequest,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { AccessContext, resourceKey } from '@atoll/backstage-plugin-atoll-node';
import { multiClusterTypes, ownerOf, REVOCATION } from '@atoll/kube';
import { readyClient } from '../readyClient';
import { fittedGrant, replaceGrant } from './grants';
import { endOf } from './grantScope';
import { exportingClusters } from './requestPhase';

/** An open set has no grants, so there an export ends with its ServiceExport. */
async function deleteServiceExports(request: ExportRequest, context: AccessContext) {
  const { metadata, spec, status } = request;
  const facts = { isOpenSet: true, sources: [], now: Date.now() };
  const kept = metadata.deletionTimestamp ? [] : exportingClusters(request, facts);
  const known = new Set([...spec.clusters, ...(status.sources ?? []).map(each => each.cluster)]);
  const ended = [...known].filter(cluster => !kept.includes(cluster));
  const name = { namespace: spec.namespace, name: spec.service };
  const deletions = ended.map(async cluster => {
    const client = await readyClient(context, cluster);
    const live = await client.get(multiClusterTypes.serviceExport, name);
    if (live && ownerOf(live) === resourceKey(exportRequestKind.kind, metadata))
      await client.delete(live, REVOCATION);
  });
  await Promise.all(deletions);
}

/** Takes away what the request no longer asks for, or has lost, and adds nothing. */
export async function endExportAccess(request: ExportRequest, context: AccessContext) {
  const { resources } = context;
  if (request.metadata.deletionTimestamp) await replaceGrant(request, undefined, resources);
  else await fittedGrant(request, resources);
  const name = request.status.clusterSet ?? '';
  const set = await resources.get(clusterSetKind, { name }, { ignoreStatus: true });
  const remainingMs = endOf(request.spec) - Date.now();
  if (set?.spec.exports === 'open') await deleteServiceExports(request, context);
  return { requeueAfterMs: remainingMs > 0 ? remainingMs : undefined };
}
