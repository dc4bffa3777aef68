import { HistoryEntry, Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { Knex } from 'knex';
import { chunk, sortedIndexBy } from 'lodash';
import { MAX_BATCH } from './batched';
import { isSelected, ResourceCache, RowChange, Selection, sortKeyOf } from './ResourceCache';
import { HistoryRow, keyColumns, ResourceRow } from './rows';
import { StoreReader } from './StoreReader';

/** In the history, for what no person did. */
export const HUB_ACTOR = 'atoll';

export interface Authorship {
  verb: string;
  actor: string;
  detail?: string;
}

const idOf = (kind: string, name: ResourceName) => `${kind} ${sortKeyOf(name)}`;

/** Holds the revision lock. Each change gets a revision of its own. */
export class StoreTransaction extends StoreReader {
  readonly entries: HistoryEntry[] = [];
  /** Its reads show these on top of the cache. */
  readonly changes = new Map<string, RowChange & { body?: string }>();
  readonly #history: HistoryRow[] = [];

  constructor(
    db: Knex.Transaction,
    cache: ResourceCache,
    public revision: number,
  ) {
    super(db, cache);
  }

  /** Stores a change of intent with its history entry. */
  async saveIntent<T extends Resource>(next: T, before: T | undefined, by: Authorship): Promise<T> {
    const revision = ++this.revision;
    const after = { ...next, metadata: { ...next.metadata, resourceVersion: String(revision) } };
    this.#upsert(after, revision);
    this.#record(after, revision, by, { before, after });
    return after;
  }

  async saveStatus(resource: Resource): Promise<void> {
    this.#upsert(resource, ++this.revision);
  }

  /** Adds to a resource's history what happened to it elsewhere. */
  async note(resource: Resource, what: Authorship): Promise<void> {
    this.#record(resource, ++this.revision, what, {});
  }

  async remove(before: Resource, actor: string): Promise<void> {
    const key = keyColumns(before.kind, before.metadata);
    const revision = ++this.revision;

    this.changes.set(idOf(key.kind, key), { ...key, revision });
    this.#record(before, revision, { verb: 'remove', actor }, { before });
  }

  /** Writes all its changes, in few statements. It comes once, before the commit. */
  async flush(): Promise<void> {
    const rows: ResourceRow[] = [];
    for (const { kind, project, name, revision, body } of this.changes.values()) {
      if (body) rows.push({ kind, project, name, revision, body });
      else await this.db('resources').where({ kind, project, name }).delete();
    }
    for (const some of chunk(rows, MAX_BATCH))
      await this.db('resources').insert(some).onConflict(['kind', 'project', 'name']).merge();
    for (const some of chunk(this.#history, MAX_BATCH)) await this.db('history').insert(some);
  }

  protected override find(kind: string, name: ResourceName): Resource | undefined {
    const change = this.changes.get(idOf(kind, name));
    return change ? change.resource : super.find(kind, name);
  }

  protected override all(kind: string, selection: Selection): readonly Resource[] {
    const own = [...this.changes.values()].filter(each => each.kind === kind);
    if (!own.length) return super.all(kind, selection);
    const replaced = new Set(own.map(each => super.find(kind, each)));
    const all = super.all(kind, selection).filter(each => !replaced.has(each));
    for (const { resource } of own) {
      if (resource && isSelected(resource, selection))
        all.splice(
          sortedIndexBy(all, resource, each => sortKeyOf(each.metadata)),
          0,
          resource,
        );
    }
    return all;
  }

  #upsert(resource: Resource, revision: number): void {
    const key = keyColumns(resource.kind, resource.metadata);
    const body = JSON.stringify(resource);
    const stored = this.cache.parse(key.kind, body);
    this.changes.set(idOf(key.kind, key), { ...key, revision, body, resource: stored });
  }

  #record(
    { kind, metadata }: Resource,
    revision: number,
    { verb, actor, detail }: Authorship,
    { before, after }: { before?: Resource; after?: Resource },
  ): void {
    const { name, project, uid } = metadata;
    const time = new Date().toISOString();
    this.entries.push({ revision, kind, name, project, verb, actor, time, detail, before, after });
    this.#history.push({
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
