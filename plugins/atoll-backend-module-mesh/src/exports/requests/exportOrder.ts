import { ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { notReady, Readiness, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { PREFER_ANNOTATION, preferredClusters } from '@atoll/broker';
import { builtinTypes, multiClusterTypes } from '@atoll/kube';

/** For the ServiceExports that the hub makes. */
export const orderAnnotations = ({ spec: { prefer } }: ExportRequest) =>
  prefer && { annotations: { [PREFER_ANNOTATION]: prefer.join() } };

/** One ServiceExport that names the order is enough, but the hub writes to none that is someone else's. */
export async function unmetOrder(
  { spec }: ExportRequest,
  context: ReconcileContext,
): Promise<Readiness | undefined> {
  if (!spec.prefer) return undefined;
  const only = { namespace: spec.namespace, name: spec.service };
  for (const cluster of spec.clusters) {
    const services = await context.observe(cluster, builtinTypes.service, { only });
    if (services.get(only)?.spec?.clusterIP === 'None') {
      return notReady(
        'NoOrder',
        "It is exported, but spec.prefer does nothing: a headless service's callers choose for themselves",
      );
    }
    const exports = await context.observe(cluster, multiClusterTypes.serviceExport, { only });
    const named = preferredClusters(exports.get(only)?.metadata.annotations);
    if (named.join() === spec.prefer.join()) return undefined;
  }
  return notReady(
    'NoOrder',
    `It is exported, but no ServiceExport names the order yet. If you made yours yourself, annotate it with ${PREFER_ANNOTATION}=${spec.prefer.join()}`,
  );
}
