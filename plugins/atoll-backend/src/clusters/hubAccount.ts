import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes, KubeClient, KubeConnection, Manifest, readSecretKey } from '@atoll/kube';

const FIELD_MANAGER = 'atoll-hub';
const ACCOUNT = { namespace: 'atoll-system', name: 'atoll-hub' };
const TOKEN = { namespace: ACCOUNT.namespace, name: 'atoll-hub-token' };
const TOKEN_WAIT_MS = 15_000;

const binding = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRoleBinding',
  metadata: { name: ACCOUNT.name },
};

/**
 * Makes Atoll's own account, or finds it again, and returns how to connect with it. It is
 * cluster-admin because it installs charts. Its token is in a Secret, so that it outlasts an
 * outage of any length and ends when the Secret is deleted.
 */
export async function createHubAccount(client: KubeClient): Promise<KubeConnection> {
  const apply = (object: Manifest) => client.apply(object, FIELD_MANAGER);
  await apply({ ...builtinTypes.namespace, metadata: { name: ACCOUNT.namespace } });
  const { metadata: owner } = await apply({
    ...binding,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', ...ACCOUNT }],
  });
  // The account loses its rights with the first deletion, so that one must take the rest along.
  const ownerReferences = [
    { apiVersion: binding.apiVersion, kind: binding.kind, name: owner.name, uid: owner.uid ?? '' },
  ];
  await apply({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { ...ACCOUNT, ownerReferences },
  });
  await apply({
    ...builtinTypes.secret,
    metadata: { ...TOKEN, annotations: { 'kubernetes.io/service-account.name': ACCOUNT.name } },
    type: 'kubernetes.io/service-account-token',
  });

  const { server, ca, serverName } = client.connection;
  for (const deadline = Date.now() + TOKEN_WAIT_MS; Date.now() < deadline; await delay(100)) {
    const token = readSecretKey(await client.get(builtinTypes.secret, TOKEN), 'token');
    if (token) return { server, ca, serverName, token };
  }
  throw new Error(
    `The cluster put no token into the Secret ${TOKEN.namespace}/${TOKEN.name}. Is its controller manager running?`,
  );
}

export async function deleteHubAccount(client: KubeClient): Promise<void> {
  await client.delete(binding);
}
