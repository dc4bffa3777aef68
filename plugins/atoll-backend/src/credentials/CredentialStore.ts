import { KubeConnection } from '@atoll/kube';
import { batched } from '../store/batched';
import { CredentialRow } from '../store/rows';
import { Store } from '../store/Store';
import { StoreReader } from '../store/StoreReader';
import { StoreTransaction } from '../store/StoreTransaction';
import { Keyring } from './Keyring';

/** Atoll's own account on each cluster, encrypted. No route returns these. */
export class CredentialStore {
  readonly #rowOf = batched<string, CredentialRow | undefined>(async clusters => {
    const rows = await this.store.db<CredentialRow>('credentials').whereIn('cluster', clusters);
    return clusters.map(cluster => rows.find(row => row.cluster === cluster));
  });

  constructor(
    private readonly store: Store,
    private readonly keyring: Keyring,
  ) {}

  async read(
    cluster: string,
    reader: StoreReader = this.store,
  ): Promise<KubeConnection | undefined> {
    const row = await (reader === this.store
      ? this.#rowOf(cluster)
      : reader.db<CredentialRow>('credentials').where({ cluster }).first());
    return row && this.#open(row);
  }

  async save({ db }: StoreTransaction, cluster: string, connection: KubeConnection) {
    const { keyId, sealed } = this.keyring.seal(JSON.stringify(connection), cluster);
    await db<CredentialRow>('credentials')
      .insert({ cluster, key_id: keyId, sealed })
      .onConflict('cluster')
      .merge();
  }

  async has(cluster: string): Promise<boolean> {
    return Boolean(await this.store.db<CredentialRow>('credentials').where({ cluster }).first());
  }

  async delete(cluster: string, { db }: StoreReader = this.store): Promise<void> {
    await db<CredentialRow>('credentials').where({ cluster }).delete();
  }

  /** Moves credentials to the current key. Returns the clusters whose key is missing. */
  reencrypt(): Promise<string[]> {
    return this.store.write(async transaction => {
      const rows = await transaction
        .db<CredentialRow>('credentials')
        .whereNot({ key_id: this.keyring.currentKeyId });
      const locked = [];
      for (const row of rows) {
        if (this.keyring.has(row.key_id))
          await this.save(transaction, row.cluster, this.#open(row));
        else locked.push(row.cluster);
      }
      return locked;
    });
  }

  #open({ cluster, key_id: keyId, sealed }: CredentialRow): KubeConnection {
    return JSON.parse(this.keyring.open({ keyId, sealed }, cluster)) as KubeConnection;
  }
}
