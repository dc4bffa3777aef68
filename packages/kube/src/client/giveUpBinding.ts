import { builtinTypes } from '../objects/builtinTypes';
import { KubeClient } from './KubeClient';
import { KubeConnection } from '../connection/KubeConnection';
import { isKubeError } from './KubeError';

/**
 * Ends the rights that a chart has lent the caller with a ClusterRoleBinding. The binding stays,
 * with no subjects, because `helm --wait` fails when an object of the release is missing.
 */
export async function giveUpBinding(connection: KubeConnection, name: string): Promise<void> {
  const client = new KubeClient(connection);
  try {
    await client.mergePatch(
      { ...builtinTypes.clusterRoleBinding, metadata: { name } },
      { subjects: null },
    );
  } catch (error) {
    if (!isKubeError(error, 403, 404)) throw error;
  } finally {
    client.close();
  }
}
