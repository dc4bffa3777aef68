import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import {
  builtinTypes,
  isKubeError,
  KubeClient,
  KubeConnection,
  KubeObject,
  Manifest,
  readSecretKey,
} from '@atoll/kube';

const FIELD_MANAGER = 'atoll-hub';
const ACCOUNT = { namespace: 'atoll-system', name: 'atoll-hub' };
const TOKEN_LABEL = 'atoll.dev/hub-token';
const TOKEN_WAIT_MS = 15_000;
/** An API server learns of a token and its binding a moment after they are made. */
const PROOF_WAIT_MS = 5_000;

export const HUB_ACCOUNT_PATH = `/api/v1/namespaces/${ACCOUNT.namespace}/serviceaccounts/${ACCOUNT.name}`;

export const hubBinding = {
  ...builtinTypes.clusterRoleBinding,
  metadata: { name: ACCOUNT.name },
};

export const HUB_ACCOUNT_OBJECTS = [
  `ClusterRoleBinding ${ACCOUNT.name}`,
  `ServiceAccount ${ACCOUNT.namespace}/${ACCOUNT.name}`,
];

export interface IssuedToken {
  connection: KubeConnection;
  /** Ends the tokens from before this one. Call it once this one is safely stored. */
  revokeOlder(): Promise<void>;
  /** Takes back what was made. */
  undo(): Promise<void>;
}

const ownedBy = ({ apiVersion, kind, metadata: { name, uid = '' } }: KubeObject) => [
  { apiVersion, kind, name, uid },
];

async function prove(connection: KubeConnection): Promise<void> {
  const client = new KubeClient(connection);
  try {
    for (const deadline = Date.now() + PROOF_WAIT_MS; ; await delay(100)) {
      try {
        return void (await client.request('GET', HUB_ACCOUNT_PATH));
      } catch (error) {
        if (!isKubeError(error, 401, 403)) throw error;
        if (Date.now() < deadline) continue;
        throw new Error(
          `${connection.label ?? connection.server} does not take the cluster's own tokens, as happens behind a proxy such as Rancher's. Give the API server's own address, or register the cluster`,
          { cause: error },
        );
      }
    }
  } finally {
    client.close();
  }
}

/** A token in a Secret outlasts an outage of any length, and ends when the Secret is deleted. */
export async function issueHubToken(client: KubeClient, accountUid?: string): Promise<IssuedToken> {
  const { namespace } = ACCOUNT;
  const older = await client.list(builtinTypes.secret, {
    namespace,
    labelSelector: TOKEN_LABEL,
    metadataOnly: true,
  });
  const secret = await client.create<Manifest>({
    ...builtinTypes.secret,
    metadata: {
      namespace,
      name: `${ACCOUNT.name}-token-${randomBytes(4).toString('hex')}`,
      labels: { [TOKEN_LABEL]: 'true' },
      annotations: {
        'kubernetes.io/service-account.name': ACCOUNT.name,
        // Without it, a token controller whose cache is behind signs for an account that was just deleted.
        ...(accountUid && { 'kubernetes.io/service-account.uid': accountUid }),
      },
    },
    type: 'kubernetes.io/service-account-token',
  });

  const { server, label, ca, serverName, proxyUrl } = client.connection;
  for (const deadline = Date.now() + TOKEN_WAIT_MS; Date.now() < deadline; await delay(50)) {
    const token = readSecretKey(await client.get(builtinTypes.secret, secret.metadata), 'token');
    if (!token) continue;
    const connection = { server, label, ca, serverName, proxyUrl, token };
    await prove(connection).catch(async (error: unknown) => {
      await client.delete(secret);
      throw error;
    });
    return {
      connection,
      undo: () => client.delete(secret),
      async revokeOlder() {
        // `client` may itself be signed in with one of them.
        const renewed = new KubeClient(connection);
        await Promise.all(older.items.map(each => renewed.delete(each))).finally(() =>
          renewed.close(),
        );
      },
    };
  }
  await client.delete(secret);
  throw new Error(
    'The cluster issued no token for a service account. Is its controller manager running?',
  );
}

/** Makes Atoll's account, or finds it again. It is cluster-admin because it installs charts. */
export async function createHubAccount(client: KubeClient): Promise<IssuedToken> {
  const apply = (object: Manifest) => client.apply(object, FIELD_MANAGER);
  const existed = await client.get(hubBinding, hubBinding.metadata);
  const home = { ...builtinTypes.namespace, metadata: { name: ACCOUNT.namespace } };
  const hadHome = await client.get(home, home.metadata);
  await apply(home);
  const binding = await apply({
    ...hubBinding,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', ...ACCOUNT }],
  });
  async function undo() {
    if (!hadHome) await client.delete(home);
    await client.delete(binding);
  }
  try {
    const metadata = { ...ACCOUNT, ownerReferences: ownedBy(binding) };
    const account = await apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
    const issued = await issueHubToken(client, account.metadata.uid);
    return existed ? issued : { ...issued, undo };
  } catch (error) {
    if (!existed) await undo();
    throw error;
  }
}

/**
 * The account loses its rights with the first deletion, so that one takes the rest along: the
 * cluster deletes what the binding owns.
 */
export async function deleteHubAccount(
  client: KubeClient,
  along: KubeObject[] = [],
): Promise<void> {
  const binding = await client.get(hubBinding, hubBinding.metadata);
  if (!binding) return;
  for (const object of along) {
    await client.mergePatch(object, { metadata: { ownerReferences: ownedBy(binding) } });
  }
  await client.delete(binding);
}

/** Whether the account has a token besides the one in use, and so has been taken over since. */
export async function hasOtherToken(client: KubeClient): Promise<boolean> {
  const { items } = await client.list(builtinTypes.secret, {
    namespace: ACCOUNT.namespace,
    labelSelector: TOKEN_LABEL,
  });
  const own = items.find(each => readSecretKey(each, 'token') === client.connection.token);
  const ageOf = (secret?: KubeObject) => secret?.metadata.creationTimestamp ?? '';
  return items.some(each => each !== own && ageOf(each) > ageOf(own));
}
