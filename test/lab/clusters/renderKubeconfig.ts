import { KubeConnection } from '@atoll/kube';
import { stringify } from 'yaml';

/** A kubeconfig with one context for each cluster, named as the cluster. The first is current. */
export function renderKubeconfig(clusters: { name: string; connection: KubeConnection }[]): string {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': clusters[0]?.name,
    contexts: clusters.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
    clusters: clusters.map(({ name, connection: { server, ca = '' } }) => ({
      name,
      cluster: { server, 'certificate-authority-data': Buffer.from(ca).toString('base64') },
    })),
    users: clusters.map(({ name, connection: { token } }) => ({ name, user: { token } })),
  };
  return stringify(kubeconfig, { version: '1.1', lineWidth: 0 });
}
