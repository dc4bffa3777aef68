import { builtinTypes, isKubeError, KubeObject, objectPath } from '@atoll/kube';
import { ClusterContext } from './Agent';

const TIMEOUT_MS = 2_000;

/** Asks the server, since a watch may be behind the signal to stop. No answer means no. */
export function isGoneOr(
  { local }: ClusterContext,
  object: KubeObject,
  isOver: (live: KubeObject) => boolean = () => false,
): Promise<boolean> {
  return local
    .request<KubeObject>('GET', objectPath(object, object.metadata), { timeoutMs: TIMEOUT_MS })
    .then(
      live => Boolean(live.metadata.deletionTimestamp) || isOver(live),
      (error: unknown) => isKubeError(error, 404),
    );
}

/** Whether an agent that is told to stop has no successor, and so should clean its node. */
export function isRemoved(context: ClusterContext, daemonSet: string): Promise<boolean> {
  const metadata = { namespace: context.namespace, name: daemonSet };
  return isGoneOr(context, { ...builtinTypes.daemonSet, metadata });
}
