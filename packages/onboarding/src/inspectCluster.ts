import { builtinTypes, isKubeError, KubeClient } from '@atoll/kube';
import { credentialExpiry } from './credentialExpiry';
import { hubBinding } from './hubAccount';

const RBAC = 'rbac.authorization.k8s.io';
const VERSION_TIMEOUT_MS = 8_000;

const can = (verbs: string[], resource: string, where: object = {}) =>
  verbs.map(verb => ({ verb, resource, name: '', ...where }));

/** What it takes to recognise a cluster and to make Atoll's account on it. */
const NEEDED = [
  ...can(['get', 'create', 'patch'], 'namespaces'),
  ...can(['create', 'patch'], 'serviceaccounts', { namespace: 'atoll-system' }),
  ...can(['get', 'list', 'create', 'delete'], 'secrets', { namespace: 'atoll-system' }),
  ...can(['get', 'create', 'patch', 'delete'], 'clusterrolebindings', { group: RBAC }),
  ...can(['bind'], 'clusterroles', { group: RBAC, name: 'cluster-admin' }),
];

export async function readVersion(client: KubeClient): Promise<string> {
  const options = { timeoutMs: VERSION_TIMEOUT_MS };
  const answer = await client.request<{ gitVersion?: unknown } | null>('GET', '/version', options);
  if (typeof answer?.gitVersion === 'string') return answer.gitVersion;
  throw new SyntaxError('The answer names no version');
}

function unlessForbidden(error: unknown): undefined {
  if (isKubeError(error, 403)) return undefined;
  throw error;
}

/** Finds out what a preflight judges. It changes nothing. */
export async function inspectCluster(client: KubeClient) {
  const version = await readVersion(client);
  const missing = await Promise.all(
    NEEDED.map(async resourceAttributes => {
      const review = await client.request<{ status: { allowed: boolean } }>(
        'POST',
        '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
        { body: { spec: { resourceAttributes } } },
      );
      const { verb, resource, name } = resourceAttributes;
      return review.status.allowed ? [] : `${verb} ${resource}${name && `/${name}`}`;
    }),
  );
  const system = await client
    .get(builtinTypes.namespace, { name: 'kube-system' })
    .catch(unlessForbidden);
  return {
    version,
    missingPermissions: missing.flat(),
    identity: system?.metadata.uid,
    hasHubAccount: Boolean(
      await client.get(hubBinding, hubBinding.metadata).catch(unlessForbidden),
    ),
    credentialExpiresAt: credentialExpiry(client.connection)?.toISOString(),
  };
}
