import { clusterKind, outageOf } from '@atoll/backstage-plugin-atoll-common';
import { RequestContext } from '../kinds/KindRegistration';
import { builtinTypes, isKubeError, KubeClient, KubeObject, objectPath } from '@atoll/kube';

type Context = Pick<RequestContext, 'client' | 'resources'>;

const QUICK_MS = 3_000;

/** Throws at once for a cluster that is known to be down, where a request would first wait. */
export async function readyClient(context: Context, name: string): Promise<KubeClient> {
  const cluster = await context.resources.get(clusterKind, { name });
  const outage = cluster && outageOf(cluster);
  if (outage && outage.reason !== 'Connecting') throw new Error(outage.message);
  return context.client(name);
}

/** Nothing if it does not exist. It throws, and soon, if the cluster does not say. */
export async function readNamespace(
  context: Context,
  cluster: string,
  name: string,
): Promise<KubeObject | undefined> {
  const client = await readyClient(context, cluster);
  return client
    .request<KubeObject>('GET', objectPath(builtinTypes.namespace, { name }), {
      timeoutMs: QUICK_MS,
    })
    .catch((error: unknown) => {
      if (isKubeError(error, 404)) return undefined;
      throw error;
    });
}
