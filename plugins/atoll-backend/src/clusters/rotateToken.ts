import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { KubeClient } from '@atoll/kube';
import { diagnoseConnection, issueHubToken } from '@atoll/onboarding';
import { ConflictError } from '@backstage/errors';
import { CredentialStore } from '../credentials/CredentialStore';
import { KindRegistry } from '../kinds/KindRegistry';
import { IntentWriter } from '../resources/IntentWriter';
import { Store } from '../store/Store';
import { HUB_ACTOR } from '../store/StoreTransaction';

export interface RotationParts {
  store: Store;
  registry: KindRegistry;
  credentials: CredentialStore;
}

/** The new token is stored before the old one ends, so a crash at any point leaves one that works. */
export async function rotateToken(
  parts: RotationParts,
  { name, actor }: { name: string; actor: string },
  context: Pick<TaskContext, 'client' | 'permit'>,
): Promise<Cluster> {
  const shared = await context.client();
  await context.permit("Replace Atoll's token").catch((error: unknown) => {
    throw new ConflictError(`The token stays as it is. ${diagnoseConnection(error).message}`);
  });
  // Storing the token closes the shared client.
  const client = new KubeClient(shared.connection);
  try {
    const issued = await issueHubToken(client).catch((error: unknown) => {
      throw new ConflictError(`The token stays as it is. ${diagnoseConnection(error).message}`);
    });
    const written = await parts.store.write(async transaction => {
      const cluster = await transaction.get(clusterKind, { name });
      const stored = await parts.credentials.read(name, transaction);
      if (!cluster || !stored || stored.token !== client.connection.token) return undefined;
      await parts.credentials.save(transaction, name, {
        ...stored,
        token: issued.connection.token,
      });
      const verified = { tokenIssuedAt: new Date().toISOString() };
      const writer = new IntentWriter(transaction, parts.registry, actor);
      return writer.write(clusterKind, cluster, cluster, { verified, verb: 'rotate' });
    });
    if (!written) {
      await issued.undo();
      throw new ConflictError('The token was replaced meanwhile');
    }
    await issued.revokeOlder();
    return written.resource;
  } finally {
    client.close();
  }
}

/** Replaces the token that was issued at this time, if that is still the one in use. */
export const rotateTokenTask = (
  parts: RotationParts,
): ClusterTask<{ issuedAt?: string }, void> => ({
  name: 'rotate-token',
  async run({ issuedAt }, context) {
    const name = context.cluster;
    if ((await parts.store.get(clusterKind, { name }))?.status.tokenIssuedAt === issuedAt)
      await rotateToken(parts, { name, actor: HUB_ACTOR }, context);
    return { output: undefined };
  },
});
