import { Cluster, formerClusterKind } from '@atoll/backstage-plugin-atoll-common';
import { hashOf } from '@atoll/kube';
import { CredentialStore } from '../../credentials/CredentialStore';
import { KindRegistry } from '../../kinds/KindRegistry';
import { IntentWriter } from '../../resources/IntentWriter';
import { HUB_ACTOR, StoreTransaction } from '../../store/StoreTransaction';
import { ConnectorRecords } from '../registration/ConnectorRecords';

export interface RetirementParts {
  registry: KindRegistry;
  credentials: CredentialStore;
  connectors: ConnectorRecords;
}

/** Moves a cluster's credential to a `FormerCluster`, which ends Atoll's account there when it can. */
export async function retireCluster(
  { registry, credentials, connectors }: RetirementParts,
  transaction: StoreTransaction,
  { metadata, status }: Cluster,
): Promise<void> {
  const credential = await credentials.read(metadata.name, transaction).catch(() => undefined);
  if (!credential) return;
  // No cluster's name contains a ".".
  const name = `${metadata.name}.${hashOf([metadata.uid, status.identity], 8)}`;
  await credentials.save(transaction, name, credential);
  await credentials.delete(metadata.name, transaction);
  await connectors.rename(transaction, metadata.name, name);
  const spec = { cluster: metadata.name, keepsBindings: metadata.deletionMode === 'release' };
  await new IntentWriter(transaction, registry, HUB_ACTOR).write(
    formerClusterKind,
    { metadata: { name }, spec },
    await transaction.get(formerClusterKind, { name }),
    { verified: { server: status.connection?.server } },
  );
}
