import {
  Cluster,
  clusterKind,
  importClusterSchema,
  parseInput,
  refuse,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, KubeClient, KubeConnection } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { Access } from '../access/Access';
import { CredentialStore } from '../credentials/CredentialStore';
import { KindRegistry } from '../kinds/KindRegistry';
import { IntentWriter } from '../resources/IntentWriter';
import { Store } from '../store/Store';
import { diagnoseConnection } from './diagnoseConnection';
import { createHubAccount } from './hubAccount';

async function withClient<T>(connection: KubeConnection, use: (client: KubeClient) => Promise<T>) {
  const client = new KubeClient(connection);
  try {
    return await use(client);
  } catch (error) {
    return refuse('connection', diagnoseConnection(error).message);
  } finally {
    client.close();
  }
}

async function identify(client: KubeClient): Promise<string> {
  const system = await client.get(builtinTypes.namespace, { name: 'kube-system' });
  if (system?.metadata?.uid) return system.metadata.uid;
  throw new Error(`${client.connection.server} is not a Kubernetes API server`);
}

/**
 * Uses the given credential once, to make Atoll's own account, and stores only that account's.
 * Importing a known cluster under its own name renews the account.
 */
export async function importCluster(
  hub: { store: Store; registry: KindRegistry; credentials: CredentialStore },
  access: Access,
  body: unknown,
  { dryRun = false },
): Promise<WriteResult<Cluster>> {
  if (access.caller.platformRole !== 'admin') {
    throw new NotAllowedError('Only platform admins may import a cluster');
  }
  await access.require(clusterKind, 'create');
  const { name, role, owner, connection } = parseInput(importClusterSchema, body);
  const identity = await withClient(connection, identify);

  const record = (account?: KubeConnection) =>
    hub.store.write(
      async transaction => {
        const previous = await transaction.get(clusterKind, { name });
        const spec = {
          ...previous?.spec,
          role: role ?? previous?.spec.role ?? 'third-party',
          owner: owner ?? previous?.spec.owner,
        };
        const verified = {
          identity,
          connection: { mode: 'imported' as const, server: connection.server },
        };
        if (account) await hub.credentials.save(transaction, name, account);
        return new IntentWriter(transaction, hub.registry, access.caller.ref).write(
          clusterKind,
          { metadata: { ...previous?.metadata, name }, spec },
          previous,
          { verified, verb: 'import' },
        );
      },
      { dryRun: !account },
    );

  // Trying the write first keeps a refused import from leaving an account on the cluster.
  const preview = await record();
  if (dryRun) return preview;
  const account = await withClient(connection, createHubAccount);
  await withClient(account, identify);
  return record(account);
}
