import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes } from '@atoll/kube';

const HOME = 'atoll-system';
const TYPE = 'kubernetes.io/dockerconfigjson';

/**
 * Copies those of a cluster's pull secrets that the global cluster has in `atoll-system`.
 * Any other is for the cluster's own admins to make.
 */
export async function deliverPullSecrets(
  { metadata, spec }: Cluster,
  namespace: string,
  context: ReconcileContext,
): Promise<void> {
  const names = spec.images?.pullSecrets ?? [];
  const clusters = names.length ? await context.resources.list(clusterKind) : [];
  const global = clusters.find(each => each.spec.role === 'global')?.metadata.name;
  const wanted: WantedObject[] = [];
  if (global) {
    const secrets = await context.observe(global, builtinTypes.secret, {
      namespace: HOME,
      fieldSelector: `type=${TYPE}`,
    });
    if (!secrets.synced) return;
    for (const name of names) {
      const data = secrets.get({ namespace: HOME, name })?.data;
      const manifest = { ...builtinTypes.secret, metadata: { namespace, name }, type: TYPE, data };
      if (data) wanted.push({ manifest, unlessPresent: true });
    }
  }
  await context.deliver('pull-secrets', new Map(wanted.length ? [[metadata.name, wanted]] : []));
}
