import { EventEmitter } from 'node:events';
import { Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ResourceFilter, ResourceIndex } from '@atoll/backstage-plugin-atoll-node';
import { sharingWith } from '@atoll/kube';
import { Knex } from 'knex';
import { sortBy, sortedIndexBy, sumBy } from 'lodash';
import { KindIndex } from './KindIndex';
import { HistoryRow, KeyColumns, ResourceRow, RevisionRow } from './rows';

/** Without a resource, a removal. */
export interface RowChange extends KeyColumns {
  revision: number;
  resource?: Resource;
}

export interface ResourceChange {
  before?: Resource;
  after?: Resource;
}

interface Entry {
  key: string;
  revision: number;
  resource: Resource;
}

interface Shelf {
  /** By project, and then by name. */
  entries: Entry[];
  all?: readonly Resource[];
  lastParsed?: Resource;
  /** Sorted. */
  projectsByName: Map<string, string[]>;
  /** By the names of their functions. */
  indexes: Map<string, KindIndex>;
}

export type Selection = Pick<ResourceFilter, 'project' | 'name' | 'indexBy' | 'keys'>;

export const isSelected = (resource: Resource, { project, name, indexBy, keys }: Selection) =>
  (project === undefined || project === (resource.metadata.project ?? '')) &&
  (name === undefined || name === resource.metadata.name) &&
  (!indexBy || indexBy(resource).some(key => keys?.includes(key)));

// A space sorts before every character of a name.
export const sortKeyOf = ({ project = '', name }: ResourceName) => `${project} ${name}`;

function freeze(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(value).forEach(freeze);
  return Object.freeze(value);
}

const positionOf = (entries: { key: string }[], key: string) =>
  sortedIndexBy(entries, { key }, entry => entry.key);

/** Every resource, as the database had it at `revision` or later. */
export class ResourceCache {
  readonly events = new EventEmitter<{
    change: [ResourceChange];
    advance: [];
    rewind: [];
  }>().setMaxListeners(0);
  revision = 0;
  /** Of the last write that was more than a change of status. */
  intentRevision = 0;
  readonly #shelves = new Map<string, Shelf>();

  get(kind: string, name: ResourceName): Resource | undefined {
    const { entries } = this.#shelf(kind);
    const key = sortKeyOf(name);
    const entry = entries[positionOf(entries, key)];
    return entry?.key === key ? entry.resource : undefined;
  }

  get size(): number {
    return sumBy([...this.#shelves.values()], shelf => shelf.entries.length);
  }

  count(kind: string): number {
    return this.#shelf(kind).entries.length;
  }

  /** Without a selection, it is the same array until one of the kind changes. */
  list(kind: string, { project, name, indexBy, keys = [] }: Selection = {}): readonly Resource[] {
    const shelf = this.#shelf(kind);
    const { entries } = shelf;
    if (indexBy) {
      const found = this.#index(kind, indexBy)
        .find(keys)
        .filter(each => isSelected(each, { project, name }));
      return sortBy(found, each => sortKeyOf(each.metadata));
    }
    if (name !== undefined) {
      const projects = project === undefined ? shelf.projectsByName.get(name) : [project];
      return (projects ?? []).flatMap(each => this.get(kind, { project: each, name }) ?? []);
    }
    if (project === undefined) return (shelf.all ??= entries.map(entry => entry.resource));
    return entries
      .slice(positionOf(entries, `${project} `), positionOf(entries, `${project}!`))
      .map(entry => entry.resource);
  }

  /** All readers share one copy of a resource, so none may change it. */
  parse(kind: string, json: string): Resource {
    const shelf = this.#shelf(kind);
    return (shelf.lastParsed = freeze(sharingWith(shelf.lastParsed, JSON.parse(json))) as Resource);
  }

  /** The functions by which the kind has been listed. */
  indexesOf(kind: string): ResourceIndex[] {
    return [...this.#shelf(kind).indexes.values()].map(index => index.keysOf);
  }

  /** Afterwards it has every write that was committed before the call. */
  async catchUp(db: Knex, known?: number): Promise<void> {
    const before = this.revision;
    const ask = () => db<RevisionRow>('revision').first('value');
    const latest = known ?? Number((await ask())?.value);
    if (latest < before) this.#rewind();
    while (this.revision < latest) {
      const since = this.revision;
      const present = await db<ResourceRow>('resources').where('revision', '>', since);
      const removed = since
        ? await db<HistoryRow>('history')
            .where('revision', '>', since)
            .where({ verb: 'remove' })
            .select('kind', 'project', 'name', 'revision')
        : [];
      const changes = [
        ...present.map(({ body, ...row }) => ({
          ...row,
          revision: Number(row.revision),
          resource: this.parse(row.kind, body),
        })),
        ...removed.map(row => ({ ...row, revision: Number(row.revision) })),
      ];
      // At the start, this order adds each at the end of its shelf.
      this.advance(since, latest, since ? sortBy(changes, 'revision') : sortBy(changes, sortKeyOf));
    }
  }

  /** It does nothing if it has moved on from `since` meanwhile, since `changes` may then be stale. */
  advance(since: number, revision: number, changes: Iterable<RowChange>): void {
    if (since !== this.revision) return;
    this.revision = revision;
    for (const change of changes) this.#apply(change);
    this.events.emit('advance');
  }

  #apply({ kind, revision, resource, ...name }: RowChange): void {
    const shelf = this.#shelf(kind);
    const key = sortKeyOf(name);
    const position = positionOf(shelf.entries, key);
    const old = shelf.entries[position]?.key === key ? shelf.entries[position] : undefined;
    if (old ? old.revision >= revision : !resource) return;
    shelf.entries.splice(position, old ? 1 : 0, ...(resource ? [{ key, revision, resource }] : []));
    shelf.all = undefined;
    for (const index of shelf.indexes.values()) index.replace(old?.resource, resource);
    if (!old || !resource) {
      const others =
        shelf.projectsByName.get(name.name)?.filter(each => each !== name.project) ?? [];
      const projects = resource ? others.concat(name.project).sort() : others;
      if (projects.length) shelf.projectsByName.set(name.name, projects);
      else shelf.projectsByName.delete(name.name);
    }
    this.intentRevision = Math.max(
      this.intentRevision,
      Number(resource?.metadata.resourceVersion ?? revision),
    );
    this.events.emit('change', { before: old?.resource, after: resource });
  }

  /** The database has been replaced by an older one. */
  #rewind(): void {
    this.events.emit('rewind');
    this.#shelves.clear();
    this.revision = this.intentRevision = 0;
  }

  #index(kind: string, keysOf: ResourceIndex): KindIndex {
    const { indexes } = this.#shelf(kind);
    const index = indexes.get(keysOf.name) ?? new KindIndex(keysOf, this.list(kind));
    if (index.keysOf !== keysOf)
      throw new Error(
        `${kind} has another index named "${keysOf.name}". Define each indexBy once, with a name of its own`,
      );
    indexes.set(keysOf.name, index);
    return index;
  }

  #shelf(kind: string): Shelf {
    let shelf = this.#shelves.get(kind);
    if (!shelf)
      this.#shelves.set(
        kind,
        (shelf = { entries: [], projectsByName: new Map(), indexes: new Map() }),
      );
    return shelf;
  }
}
