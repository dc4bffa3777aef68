import { Manifest } from '@atoll/kube';

/** A stand-in for another project's CRD, which takes any content. */
export function looseCrd(
  apiVersion: string,
  kind: string,
  plural: string,
  scope = 'Namespaced',
  properties?: object,
): Manifest {
  const [group, name] = apiVersion.split('/');
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}
