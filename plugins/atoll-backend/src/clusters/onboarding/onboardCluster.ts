import {
  Cluster,
  ClusterFacts,
  clusterKind,
  ImportResult,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient, KubeConnection, messageOf } from '@atoll/kube';
import { createHubAccount } from '@atoll/onboarding';
import { ConflictError } from '@backstage/errors';
import { IntentWriter } from '../../resources/IntentWriter';
import { settleEdits } from '../../resources/settleEdits';
import { Store } from '../../store/Store';
import { StoreTransaction } from '../../store/StoreTransaction';
import { IdentityConflict } from '../admitCluster';
import { capabilitiesOf } from '../capabilitiesOf';
import { ClusterConfig } from '../readClusterConfig';
import { THROUGH_CONNECTOR } from '../connectors/ConnectorTunnels';
import { checkCredential } from './checkCredential';
import { examineCluster } from './examineCluster';
import { Preflight } from './Preflight';
import { ReplacementParts, vacateName } from './replaceCluster';

export interface OnboardingParts extends ReplacementParts {
  store: Store;
  config: ClusterConfig;
}

export interface Onboarding {
  name: string;
  actor: string;
  mode: 'imported' | 'registered';
  /** With the given credential, which is used once. */
  connection: KubeConnection;
  spec?: Partial<Pick<Cluster['spec'], 'role' | 'owner' | 'images'>>;
  inspected?: ClusterFacts;
  dryRun?: boolean;
  /** It may take the place of another cluster of this name. */
  replaces?: boolean;
  /** Writes, or refuses, in the transaction that stores the cluster. */
  alsoWrite(transaction: StoreTransaction): Promise<void>;
}

/** Without an account, it only tries the write. */
function record(
  parts: OnboardingParts,
  request: Onboarding,
  identity: string,
  account?: KubeConnection,
) {
  const { name, mode, connection } = request;
  const server = mode === 'imported' ? connection.server : undefined;
  return parts.store.write(
    async transaction => {
      const known = await transaction.get(clusterKind, { name });
      const isNewcomer = request.replaces && (known?.status.identity ?? identity) !== identity;
      const previous = known && isNewcomer ? await vacateName(parts, transaction, known) : known;
      const spec = {
        ...previous?.spec,
        role: request.spec?.role ?? previous?.spec.role ?? 'third-party',
        owner: request.spec?.owner ?? previous?.spec.owner,
        images: request.spec?.images ?? previous?.spec.images,
      };
      const verified = {
        identity,
        connection: { mode, server },
        registration: undefined,
        tokenIssuedAt: new Date().toISOString(),
        capabilities: capabilitiesOf(spec, parts.config),
      };
      const result = await new IntentWriter(transaction, parts.registry, request.actor).write(
        clusterKind,
        { metadata: { ...previous?.metadata, name }, spec },
        previous,
        { verified, verb: isNewcomer ? 'replace' : server ? 'import' : 'join' },
      );
      await settleEdits(parts.registry, transaction, [{ ...result, previous: known }], request);
      await request.alsoWrite(transaction);
      if (account)
        await parts.credentials.save(transaction, name, {
          ...account,
          server: server ?? THROUGH_CONNECTOR,
        });
      return result;
    },
    { dryRun: !account },
  );
}

async function checkIdentity(
  parts: OnboardingParts,
  request: Onboarding,
  facts: ClusterFacts,
  preflight: Preflight,
) {
  const { identity, hasHubAccount } = facts;
  if (!identity)
    return preflight.abort(
      'identity',
      'The namespace kube-system cannot be read',
      'Import it as a cluster-admin',
    );
  const isKnown = (await parts.store.get(clusterKind, request))?.status.identity === identity;
  const preview = await record(parts, request, identity).catch((error: unknown) => {
    if (error instanceof IdentityConflict) preflight.abort('identity', error.message, error.remedy);
    throw error;
  });
  if (hasHubAccount && !isKnown) {
    preflight.warn(
      'identity',
      "The cluster already has Atoll's account, perhaps from another hub",
      'Going on ends the tokens that it has now',
    );
  } else {
    preflight.pass(
      'identity',
      `kube-system has the UID ${identity}, which is ${isKnown ? `that of ${request.name}` : 'new to this hub'}`,
    );
  }
  return { identity, preview };
}

/**
 * Runs the preflight, makes Atoll's own account, and stores only that account's token. For a known
 * cluster, that renews the account. A refusal leaves nothing on the cluster.
 */
export async function onboardCluster(
  parts: OnboardingParts,
  request: Onboarding,
  preflight = new Preflight(),
): Promise<ImportResult> {
  const { connection, inspected } = request;
  checkCredential(connection, Boolean(inspected), preflight);
  const client = new KubeClient(connection);
  try {
    const isKnown = Boolean((await parts.store.get(clusterKind, request))?.status.identity);
    const facts = await examineCluster(client, { ...parts.config, inspected, isKnown }, preflight);
    const { identity, preview } = await checkIdentity(parts, request, facts, preflight);
    const checks = preflight.conclude();
    if (request.dryRun) return { ...preview, checks };

    const issued = await createHubAccount(client).catch((error: unknown) => {
      throw new ConflictError(`Cannot make Atoll's account: ${messageOf(error)}`);
    });
    const result = await record(parts, request, identity, issued.connection).catch(
      async (error: unknown) => {
        await issued.undo();
        throw error;
      },
    );
    await issued.revokeOlder();
    return { ...result, checks };
  } finally {
    client.close();
  }
}
