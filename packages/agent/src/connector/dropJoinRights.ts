import { isKubeError, KubeClient, KubeConnection } from '@atoll/kube';

/** The chart makes the connector a cluster-admin only so that the hub can make its own account. */
export async function dropJoinRights(connection: KubeConnection): Promise<void> {
  const client = new KubeClient(connection);
  try {
    await client.delete({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name: 'atoll-connector-join' },
    });
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
  } finally {
    client.close();
  }
}
