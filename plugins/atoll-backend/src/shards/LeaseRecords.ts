import { Knex } from 'knex';

interface ReplicaRow {
  name: string;
  beat: number | string;
  term: number;
}

export interface ShardRow {
  id: number;
  holder: string | null;
  fence: number;
}

/** Each change is one statement, so that a replica which freezes holds no lock. */
export class LeaseRecords {
  constructor(private readonly db: Knex) {}

  async join(name: string, term: number): Promise<void> {
    await this.db<ReplicaRow>('replicas').insert({ name, beat: 0, term });
  }

  /** False if another replica has evicted this one. */
  async beat(name: string, term: number): Promise<boolean> {
    const beat = this.db.raw('beat + 1');
    return (await this.db<ReplicaRow>('replicas').where({ name }).update({ beat, term })) > 0;
  }

  async beats(): Promise<Map<string, { beat: number; term: number }>> {
    const rows = await this.db<ReplicaRow>('replicas');
    return new Map(rows.map(({ name, beat, term }) => [name, { beat: Number(beat), term }]));
  }

  /** Frees a replica's shards. With a `beat`, it does so only if there has been no later one. */
  async evict(replica: Pick<ReplicaRow, 'name'> & Partial<ReplicaRow>): Promise<boolean> {
    return (await this.db<ReplicaRow>('replicas').where(replica).delete()) > 0;
  }

  async has(name: string, db = this.db): Promise<boolean> {
    return Boolean(await db<ReplicaRow>('replicas').where({ name }).first());
  }

  /** By their number. */
  shards(): Promise<ShardRow[]> {
    return this.db<ShardRow>('shards').orderBy('id');
  }

  /** Takes those whose fence is still the one that was read. */
  async take(holder: string, shards: ShardRow[]): Promise<void> {
    await this.db<ShardRow>('shards')
      .whereIn(
        ['id', 'fence'],
        shards.map(({ id, fence }) => [id, fence]),
      )
      .update({ holder, fence: this.db.raw('fence + 1') });
  }

  async give(holder: string, shards: number[]): Promise<void> {
    await this.db<ShardRow>('shards')
      .where({ holder })
      .whereIn('id', shards)
      .update({ holder: null });
  }
}
