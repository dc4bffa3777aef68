import { PROJECT_LABEL } from '@atoll/backstage-plugin-atoll-common';
import { Manifest } from '@atoll/kube';

/** Admits the project's own pods and those of the platform's namespaces. It limits no egress. */
export function isolationPolicy(
  namespace: string,
  project: string,
  platformNamespaces: string[],
): Manifest {
  const from = [
    { [PROJECT_LABEL]: project },
    ...platformNamespaces.map(name => ({ 'kubernetes.io/metadata.name': name })),
  ].map(matchLabels => ({ namespaceSelector: { matchLabels } }));
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { namespace, name: 'atoll-isolation' },
    spec: { podSelector: {}, policyTypes: ['Ingress'], ingress: [{ from }] },
  };
}
