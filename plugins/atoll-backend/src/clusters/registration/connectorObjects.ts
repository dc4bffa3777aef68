import { builtinTypes, KubeClient, KubeObject } from '@atoll/kube';
import { CONNECTOR } from './joinCommand';

/** What must be deleted for the connector's Helm release to be gone. */
export async function connectorObjects(client: KubeClient): Promise<KubeObject[]> {
  const objects = await Promise.all([
    client.get(builtinTypes.namespace, { name: CONNECTOR }),
    client.get(builtinTypes.clusterRoleBinding, { name: `${CONNECTOR}-join` }),
  ]);
  return objects.filter(each => each !== undefined);
}
