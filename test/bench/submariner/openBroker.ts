export const NAMESPACE = 'submariner-operator';
const BROKER_NAMESPACE = 'submariner-k8s-broker';

/** Prepares the clusters with these CRDs, and gives the settings that Submariner's programs need on a member. */
export async function openBroker(broker, members, crds) {
  for (const cluster of [broker, ...members]) {
    await cluster.kubectl(['apply', '--server-side', '-f-'], { input: crds });
    await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    await cluster.kubectl([
      'create',
      'namespace',
      cluster === broker ? BROKER_NAMESPACE : NAMESPACE,
    ]);
  }
  const account = ['member', '--namespace', BROKER_NAMESPACE];
  await broker.kubectl(['create', 'serviceaccount', ...account]);
  const rights = ['--clusterrole=cluster-admin', `--serviceaccount=${BROKER_NAMESPACE}:member`];
  await broker.kubectl(['create', 'rolebinding', ...account, ...rights]);
  const token = await broker.kubectl(['create', 'token', ...account]);

  return member => ({
    SUBMARINER_CLUSTERID: member.name,
    SUBMARINER_NAMESPACE: NAMESPACE,
    BROKER_K8S_APISERVER: new URL(broker.server).host,
    BROKER_K8S_APISERVERTOKEN: token.trim(),
    BROKER_K8S_REMOTENAMESPACE: BROKER_NAMESPACE,
    BROKER_K8S_CA: btoa(broker.connection.ca),
  });
}
