import { createHash } from 'node:crypto';
import { ConnectorRow, JoinTokenRow } from '../../store/rows';
import { StoreReader } from '../../store/StoreReader';

export const hashSecret = (secret: string) => createHash('sha256').update(secret).digest('hex');

/** Who may open a connector's tunnel: join tokens, and the keys of connectors that joined. Only hashes are kept. */
export class ConnectorRecords {
  constructor(private readonly store: StoreReader) {}

  async saveJoinToken({ db }: StoreReader, token: JoinTokenRow): Promise<void> {
    await db<JoinTokenRow>('join_tokens').insert(token).onConflict('cluster').merge();
  }

  /** Nothing if it was used, revoked or replaced, or has expired. */
  async findJoinToken(hash: string, { db } = this.store): Promise<JoinTokenRow | undefined> {
    const token = await db<JoinTokenRow>('join_tokens').where({ hash }).first();
    return token && Date.parse(token.expires_at) > Date.now() ? token : undefined;
  }

  async deleteJoinToken({ db }: StoreReader, cluster: string): Promise<void> {
    await db<JoinTokenRow>('join_tokens').where({ cluster }).delete();
  }

  async saveKey({ db }: StoreReader, cluster: string, key_hash: string): Promise<void> {
    // A cluster that comes back keeps its connector's key.
    await db<ConnectorRow>('connectors').where({ key_hash }).delete();
    await db<ConnectorRow>('connectors')
      .insert({ cluster, key_hash })
      .onConflict('cluster')
      .merge();
  }

  async rename({ db }: StoreReader, cluster: string, name: string): Promise<void> {
    await db<ConnectorRow>('connectors').where({ cluster }).update({ cluster: name });
  }

  find(by: { cluster: string } | { key_hash: string }): Promise<ConnectorRow | undefined> {
    return this.store.db<ConnectorRow>('connectors').where(by).first();
  }

  async noteReplica(cluster: string, replica_url: string): Promise<void> {
    await this.store.db<ConnectorRow>('connectors').where({ cluster }).update({ replica_url });
  }

  async forget(cluster: string, reader = this.store): Promise<void> {
    await this.deleteJoinToken(reader, cluster);
    await reader.db<ConnectorRow>('connectors').where({ cluster }).delete();
  }
}
