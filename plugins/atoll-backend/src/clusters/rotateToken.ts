import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { diagnoseConnection, issueHubToken } from '@atoll/onboarding';
import { KubeClient } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { Hub } from '../Hub';
import { IntentWriter } from '../resources/IntentWriter';

/** The new token is stored before the old one ends, so a crash at any point leaves one that works. */
export async function rotateToken(hub: Hub, name: string, actor: string): Promise<Cluster> {
  const shared = await hub.connections.client(name);
  await shared.beforeWrite?.("Replace Atoll's token").catch((error: unknown) => {
    throw new ConflictError(`The token stays as it is. ${diagnoseConnection(error).message}`);
  });
  // Storing the token closes the shared client.
  const client = new KubeClient(shared.connection);
  try {
    const issued = await issueHubToken(client).catch((error: unknown) => {
      throw new ConflictError(`The token stays as it is. ${diagnoseConnection(error).message}`);
    });
    const written = await hub.store.write(async transaction => {
      const cluster = await transaction.get(clusterKind, { name });
      const stored = await hub.credentials.read(name, transaction);
      if (!cluster || !stored || stored.token !== client.connection.token) return undefined;
      await hub.credentials.save(transaction, name, { ...stored, token: issued.connection.token });
      const verified = { tokenIssuedAt: new Date().toISOString() };
      const writer = new IntentWriter(transaction, hub.registry, actor);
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
