import { ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { ReconcileContext, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, hashOf, kubeType, MANAGED_LABEL, Manifest } from '@atoll/kube';
import { brokerNamespaceOf, memberAccountName } from './brokerObjects';

const ACCOUNT_ANNOTATION = 'kubernetes.io/service-account.name';
const UID_ANNOTATION = 'kubernetes.io/service-account.uid';

/** When the tokens in use were issued. Once they are `maxAgeMs` old, that is now. */
export async function tokensIssuedAt(set: ClusterSet, maxAgeMs: number, resources: ResourceWriter) {
  const stored = set.status.tokensIssuedAt;
  if (stored && Date.now() - Date.parse(stored) < maxAgeMs) return stored;
  const now = new Date().toISOString();
  await resources.patchStatus(clusterSetKind, set.metadata, { tokensIssuedAt: now });
  return now;
}

/** Each token is a Secret in the broker, and ends when that is deleted. */
export async function memberTokens(
  set: ClusterSet,
  issuedAt: string,
  global: string,
  context: ReconcileContext,
) {
  const namespace = brokerNamespaceOf(set.metadata.name);
  const own = { labelSelector: MANAGED_LABEL };
  const secrets = await context.observe(global, builtinTypes.secret, own);
  const accounts = await context.observe(global, kubeType('v1', 'ServiceAccount'), own);
  /** A controller manager whose cache is behind issues a token for an earlier account of the same name, and never mends it. */
  const isVoid = (cluster: string, name: string) => {
    const issuedFor = secrets.get({ namespace, name })?.metadata.annotations?.[UID_ANNOTATION];
    const uid = accounts.get({ namespace, name: memberAccountName(cluster) })?.metadata.uid;
    return Boolean(issuedFor && uid && issuedFor !== uid);
  };
  const newestOf = (cluster: string) => `${memberAccountName(cluster)}.${hashOf(issuedAt)}`;
  const existingOf = (cluster: string) =>
    secrets
      .items()
      .map(secret => secret.metadata)
      .filter(each => each.namespace === namespace)
      .filter(each => each.annotations?.[ACCOUNT_ANNOTATION] === memberAccountName(cluster))
      .map(each => each.name);
  const secretFor = (cluster: string, name: string): Manifest => ({
    ...builtinTypes.secret,
    metadata: {
      namespace,
      name,
      annotations: { [ACCOUNT_ANNOTATION]: memberAccountName(cluster) },
    },
    type: 'kubernetes.io/service-account-token',
  });

  return {
    /** The data of a member's newest token, in base64. */
    newest: (cluster: string) =>
      isVoid(cluster, newestOf(cluster))
        ? undefined
        : secrets.get({ namespace, name: newestOf(cluster) })?.data,

    /** Issues each member's newest token, and ends the older ones of those that have it. */
    keep(haveNewest: Set<string>) {
      const wanted = set.spec.clusters.flatMap(cluster => {
        const older = haveNewest.has(cluster) ? [] : existingOf(cluster);
        const names = [...new Set([newestOf(cluster), ...older.toSorted()])];
        return names
          .filter(name => !isVoid(cluster, name))
          .map(name => ({ manifest: secretFor(cluster, name) }));
      });
      const isKnown = secrets.synced && !secrets.error;
      return context.deliver('tokens', new Map([[global, isKnown ? wanted : 'unknown']]));
    },
  };
}

export type MemberTokens = Awaited<ReturnType<typeof memberTokens>>;
