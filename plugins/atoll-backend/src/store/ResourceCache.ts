import { EventEmitter } from 'node:events';
import { Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { Knex } from 'knex';
import { sortBy, sortedIndexBy } from 'lodash';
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
  /** Sorted. */
  projectsByName: Map<string, string[]>;
}

export interface Selection {
  project?: string;
  name?: string;
}

export const isSelected = (each: ResourceName, { project, name }: Selection) =>
  (project === undefined || project === (each.project ?? '')) && (name ?? each.name) === each.name;

// A space sorts before every character of a name.
export const sortKeyOf = ({ project = '', name }: ResourceName) => `${project} ${name}`;

function freeze(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  for (const key in value) freeze((value as Record<string, unknown>)[key]);
  return Object.freeze(value);
}

/** All readers share one copy of a resource, so none may change it. */
export const parseFrozen = (json: string) => freeze(JSON.parse(json)) as Resource;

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

  count(kind: string): number {
    return this.#shelf(kind).entries.length;
  }

  /** Without a selection, it is the same array until one of the kind changes. */
  list(kind: string, { project, name }: Selection = {}): readonly Resource[] {
    const shelf = this.#shelf(kind);
    const { entries } = shelf;
    if (name !== undefined) {
      const projects = project === undefined ? shelf.projectsByName.get(name) : [project];
      return (projects ?? []).flatMap(each => this.get(kind, { project: each, name }) ?? []);
    }
    if (project === undefined) return (shelf.all ??= entries.map(entry => entry.resource));
    return entries
      .slice(positionOf(entries, `${project} `), positionOf(entries, `${project}!`))
      .map(entry => entry.resource);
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
          resource: parseFrozen(body),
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
    if (!old || !resource) {
      const others =
        shelf.projectsByName.get(name.name)?.filter(each => each !== name.project) ?? [];
      const projects = resource ? [...others, name.project].sort() : others;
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

  #shelf(kind: string): Shelf {
    const shelf = this.#shelves.get(kind) ?? { entries: [], projectsByName: new Map() };
    this.#shelves.set(kind, shelf);
    return shelf;
  }
}
