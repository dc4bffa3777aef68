import { KubeObject, KubeType } from '../objects/KubeObject';
import { KubeClient } from './KubeClient';
import { isKubeError } from './KubeError';
import { objectPath } from './objectPath';

/** Empty if the cluster has no such kind. Any other failure throws. */
export async function listIfAny<T extends KubeObject>(
  client: KubeClient,
  type: KubeType<T>,
  { namespace, ...query }: { namespace?: string; labelSelector?: string; limit?: number } = {},
): Promise<T[]> {
  try {
    return (await client.request<{ items: T[] }>('GET', objectPath(type, { namespace }), { query }))
      .items;
  } catch (error) {
    if (isKubeError(error, 404)) return [];
    throw error;
  }
}
