import { ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  currentOutput,
  ReconcileContext,
  ResourceWriter,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, hashOf, KubeObject, kubeType, MANAGED_LABEL, Manifest } from '@atoll/kube';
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

interface TokensReport {
  /** As the hub dials it. */
  server: string;
  ca?: string;
  tokens: { name: string; account?: string; isVoid: boolean; data?: Record<string, string> }[];
}

const namespaceOf = ({ metadata }: KubeObject) => metadata.namespace ?? '';

export const readTokensTask: ClusterTask<{ namespace: string }, TokensReport> = {
  name: 'read-broker-tokens',
  async run({ namespace }, context) {
    const own = { labelSelector: MANAGED_LABEL, indexBy: namespaceOf };
    const [secrets, accounts] = await Promise.all([
      context.watch(builtinTypes.secret, own),
      context.watch(kubeType('v1', 'ServiceAccount'), { labelSelector: MANAGED_LABEL }),
    ]);
    const tokens = secrets
      .indexed(namespace)
      .map(({ metadata: { name, annotations = {} }, data }) => {
        const { [ACCOUNT_ANNOTATION]: account = '', [UID_ANNOTATION]: issuedFor } = annotations;
        // A controller manager whose cache is behind issues a token for an earlier account of the same name, and never mends it.
        const uid = accounts.get({ namespace, name: account })?.metadata.uid;
        return { name, account, data, isVoid: Boolean(issuedFor && uid && issuedFor !== uid) };
      });
    const { server, ca } = (await context.client()).connection;
    return { output: { server, ca, tokens } };
  },
};

/** Each token is a Secret in the broker, and ends when that is deleted. */
export function memberTokens(
  set: ClusterSet,
  issuedAt: string,
  global: string,
  context: ReconcileContext,
) {
  const namespace = brokerNamespaceOf(set.metadata.name);
  const report = context.ask(global, readTokensTask, { namespace });
  const tokens = new Map(report.output?.tokens.map(token => [token.name, token]));
  const newestOf = (cluster: string) => `${memberAccountName(cluster)}.${hashOf(issuedAt)}`;
  const existingOf = (cluster: string) =>
    [...tokens.values()]
      .filter(each => each.account === memberAccountName(cluster))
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
    /** The data of a member's newest token, in base64, and how the hub dials the broker. */
    newest(cluster: string) {
      const { data, isVoid } = tokens.get(newestOf(cluster)) ?? {};
      return report.output && data && !isVoid ? { data, connection: report.output } : undefined;
    },

    /** Issues each member's newest token, and ends the older ones of those that have it. */
    keep(haveNewest: Set<string>) {
      const wanted = set.spec.clusters.flatMap(cluster => {
        const older = haveNewest.has(cluster) ? [] : existingOf(cluster);
        const names = [...new Set([newestOf(cluster), ...older.toSorted()])];
        return names
          .filter(name => !tokens.get(name)?.isVoid)
          .map(name => ({ manifest: secretFor(cluster, name) }));
      });
      const isKnown = currentOutput(report);
      return context.deliver('tokens', new Map([[global, isKnown ? wanted : 'unknown']]));
    },
  };
}

export type MemberTokens = ReturnType<typeof memberTokens>;
