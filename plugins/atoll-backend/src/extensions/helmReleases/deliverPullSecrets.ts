import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  ReconcileContext,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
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
  const global = names.length ? await findGlobalCluster(context.resources) : undefined;
  const wanted: WantedObject[] = [];
  let isKnown = true;
  for (const name of global ? names : []) {
    const selection = {
      namespace: HOME,
      fieldSelector: `type=${TYPE}`,
      only: { namespace: HOME, name },
    };
    const secrets = await context.observe(
      global?.metadata.name ?? '',
      builtinTypes.secret,
      selection,
    );
    isKnown &&= secrets.synced;
    const data = secrets.items()[0]?.data;
    const manifest = { ...builtinTypes.secret, metadata: { namespace, name }, type: TYPE, data };
    if (data) wanted.push({ manifest, ifTaken: 'share' });
  }
  if (isKnown)
    await context.deliver('pull-secrets', new Map(wanted.length ? [[metadata.name, wanted]] : []));
}
