import { HistoryEntry, Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { Knex } from 'knex';
import { sortedIndexBy } from 'lodash';
import {
  isSelected,
  parseFrozen,
  ResourceCache,
  RowChange,
  Selection,
  sortKeyOf,
} from './ResourceCache';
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
  readonly changes = new Map<string, RowChange>();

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
    await this.#upsert(after, revision);
    await this.#record(after, revision, by, { before, after });
    return after;
  }

  async saveStatus(resource: Resource): Promise<void> {
    await this.#upsert(resource, ++this.revision);
  }

  /** Adds to a resource's history what happened to it elsewhere. */
  async note(resource: Resource, what: Authorship): Promise<void> {
    await this.#record(resource, ++this.revision, what, {});
  }

  async remove(before: Resource, actor: string): Promise<void> {
    const key = keyColumns(before.kind, before.metadata);
    const revision = ++this.revision;
    await this.db('resources').where(key).delete();
    this.changes.set(idOf(key.kind, key), { ...key, revision });
    await this.#record(before, revision, { verb: 'remove', actor }, { before });
  }

  protected override find(kind: string, name: ResourceName): Resource | undefined {
    const change = this.changes.get(idOf(kind, name));
    return change ? change.resource : super.find(kind, name);
  }

  protected override all(kind: string, selection: Selection): readonly Resource[] {
    const own = [...this.changes.values()].filter(
      each => each.kind === kind && isSelected(each, selection),
    );
    if (!own.length) return super.all(kind, selection);
    const replaced = new Set(own.map(each => super.find(kind, each)));
    const all = super.all(kind, selection).filter(each => !replaced.has(each));
    for (const { resource } of own) {
      if (resource)
        all.splice(
          sortedIndexBy(all, resource, each => sortKeyOf(each.metadata)),
          0,
          resource,
        );
    }
    return all;
  }

  async #upsert(resource: Resource, revision: number): Promise<void> {
    const key = keyColumns(resource.kind, resource.metadata);
    const body = JSON.stringify(resource);
    await this.db<ResourceRow>('resources')
      .insert({ ...key, body, revision })
      .onConflict(['kind', 'project', 'name'])
      .merge();
    this.changes.set(idOf(key.kind, key), { ...key, revision, resource: parseFrozen(body) });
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
