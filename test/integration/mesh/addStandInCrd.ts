/** Serves a distribution's kind, with only the fields of `spec` that a test needs checked or defaulted. */
export async function addStandInCrd(cluster, { apiVersion, kind }, plural, scope, properties = {}) {
  const [group, version] = apiVersion.split('/');
  const spec = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  const name = `${plural}.${group}`;
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
  await cluster.kubectl(['create', '-f-'], { input: JSON.stringify(crd) });
  await cluster.kubectl(['wait', '--for=condition=Established', 'crd', name]);
}
