import { HistoryEntry, Resource } from '@atoll/backstage-plugin-atoll-common';
import { Knex } from 'knex';
import { HistoryRow, keyColumns, ResourceRow, RevisionRow } from './rows';
import { StoreReader } from './StoreReader';

export interface Authorship {
  verb: string;
  actor: string;
  detail?: string;
}

/** Holds the revision lock. Each change gets a revision of its own. */
export class StoreTransaction extends StoreReader {
  changed = false;
  readonly entries: HistoryEntry[] = [];

  constructor(
    db: Knex.Transaction,
    private lastRevision: number,
  ) {
    super(db);
  }

  /** Stores a change of intent with its history entry. */
  async saveIntent<T extends Resource>(next: T, before: T | undefined, by: Authorship): Promise<T> {
    const revision = await this.#nextRevision();
    const after = { ...next, metadata: { ...next.metadata, resourceVersion: String(revision) } };
    await this.#upsert(after, revision);
    await this.#record(after, revision, by, { before, after });
    return after;
  }

  async saveStatus(resource: Resource): Promise<void> {
    await this.#upsert(resource, await this.#nextRevision());
  }

  /** Adds to a resource's history what happened to it elsewhere. */
  async note(resource: Resource, what: Authorship): Promise<void> {
    await this.#record(resource, await this.#nextRevision(), what, {});
  }

  async remove(before: Resource, actor: string): Promise<void> {
    await this.db('resources').where(keyColumns(before.kind, before.metadata)).delete();
    await this.#record(before, await this.#nextRevision(), { verb: 'remove', actor }, { before });
  }

  async #nextRevision(): Promise<number> {
    this.changed = true;
    await this.db<RevisionRow>('revision').update({ value: ++this.lastRevision });
    return this.lastRevision;
  }

  async #upsert(resource: Resource, revision: number): Promise<void> {
    await this.db<ResourceRow>('resources')
      .insert({
        ...keyColumns(resource.kind, resource.metadata),
        body: JSON.stringify(resource),
        revision,
      })
      .onConflict(['kind', 'project', 'name'])
      .merge();
  }

  async #record(
    { kind, metadata }: Resource,
    revision: number,
    { verb, actor, detail }: Authorship,
    { before, after }: { before?: Resource; after?: Resource },
  ): Promise<void> {
    const { name, project, uid } = metadata;
    const time = new Date().toISOString();
    this.entries.push({ revision, kind, name, project, verb, actor, time, detail, before, after });
    await this.db<HistoryRow>('history').insert({
      ...keyColumns(kind, metadata),
      revision,
      verb,
      actor,
      time,
      uid,
      detail: detail ?? null,
      before: before ? JSON.stringify(before) : null,
      after: after ? JSON.stringify(after) : null,
    });
  }
}
