import {
  exportRequestKind,
  isDraft,
  ProjectNamespace,
  setOfCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { inNamespace, ReconcileContext, setsWith } from '@atoll/backstage-plugin-atoll-node';
import { hashOf, multiClusterTypes, ownerOf } from '@atoll/kube';

const MAX_DRAFTS = 100;

/** Keeps a draft request for each ServiceExport that someone made where exports need approval. */
export async function syncDrafts(
  { metadata, spec, status: { clusters: placements = [] } }: ProjectNamespace,
  context: ReconcileContext,
): Promise<void> {
  const { resources } = context;
  const { name: namespace, project } = metadata;
  const sets = await setsWith(
    resources,
    placements.map(each => each.name),
  );
  const own = await resources.list(exportRequestKind, {
    ...inNamespace(metadata),
    ignoreStatus: true,
  });
  const drafts = own.filter(isDraft);

  const found: { service: string; cluster: string; set: string }[] = [];
  for (const { name: cluster, held } of placements) {
    const set = setOfCluster(sets, cluster);
    if (!held || spec.mode === 'observe' || set?.spec.exports !== 'approval') continue;
    const exports = await context.observe(cluster, multiClusterTypes.serviceExport, {
      only: { namespace },
      metadataOnly: true,
    });
    const services = exports.synced
      ? exports
          .items()
          .filter(each => !ownerOf(each))
          .map(each => each.metadata.name)
      : drafts
          .filter(draft => draft.spec.clusters.includes(cluster))
          .map(draft => draft.spec.service);
    const isRequested = (service: string) =>
      own.some(
        request =>
          !isDraft(request) &&
          request.spec.service === service &&
          request.spec.clusters.some(at => set.spec.clusters.includes(at)),
      );
    for (const service of services.sort()) {
      if (/^[a-z0-9-]{1,63}$/.test(service) && !isRequested(service))
        found.push({ service, cluster, set: set.metadata.name });
    }
  }

  const stale = new Set(drafts.map(draft => draft.metadata.name));
  const requests = found.length
    ? await resources.list(exportRequestKind, { project, ignoreStatus: true })
    : [];
  const taken = new Set(requests.map(request => request.metadata.name));
  for (const [key, places] of [
    ...Map.groupBy(found, ({ service, set }) => `${service} ${set}`),
  ].slice(0, MAX_DRAFTS)) {
    const service = places[0]?.service ?? '';
    const clusters = places.map(each => each.cluster);
    const name =
      drafts.find(
        draft =>
          draft.spec.service === service && draft.spec.clusters.some(at => clusters.includes(at)),
      )?.metadata.name ??
      (taken.has(service) ? `${service.slice(0, 54)}-${hashOf([namespace, key], 8)}` : service);
    stale.delete(name);
    taken.add(name);
    const request = {
      metadata: { name, project },
      spec: { namespace, service, clusters, reason: 'Its ServiceExport was made outside Atoll' },
    };
    await resources.put(exportRequestKind, request, {
      managedBy: `a ServiceExport in ${namespace}`,
    });
  }
  for (const name of stale) {
    // Someone may have submitted it since it was read.
    await resources.atomically(async writer => {
      const request = await writer.get(exportRequestKind, { name, project });
      if (request && isDraft(request)) await writer.delete(exportRequestKind, request.metadata);
    });
  }
}
