import { isDeepStrictEqual } from 'node:util';
import { DirectoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Entity } from '@backstage/catalog-model';
import { toEntity } from './toEntity';

const keyOf = ({ kind, project = '', name }: DirectoryEntry) => `${kind}/${project}/${name}`;

/** The entities for the directory so far, and what each further stretch of it changes. */
export class EntitySet {
  readonly #entries = new Map<string, DirectoryEntry>();
  readonly #entities = new Map<string, Entity>();

  constructor(private readonly defaultOwner: string) {}

  all(): Entity[] {
    return [...this.#entities.values()];
  }

  update(entries: DirectoryEntry[]): { added: Entity[]; removed: Entity[] } {
    const touched = new Set<string>();
    const projects = new Set<string | undefined>();
    for (const entry of entries) {
      const key = keyOf(entry);
      if (isDeepStrictEqual(this.#entries.get(key), entry)) continue;
      if (entry.facts) this.#entries.set(key, entry);
      else this.#entries.delete(key);
      touched.add(key);
      if (entry.kind === 'Project') projects.add(entry.name);
    }
    // What is part of a project has that project's owner.
    if (projects.size) {
      for (const [key, { facts }] of this.#entries)
        if (projects.has(facts?.partOf)) touched.add(key);
    }

    const changes = { added: [] as Entity[], removed: [] as Entity[] };
    for (const key of touched) {
      const entry = this.#entries.get(key);
      const before = this.#entities.get(key);
      const after = entry && toEntity(entry, this.#ownerOf(entry));
      if (after && !isDeepStrictEqual(before, after)) {
        this.#entities.set(key, after);
        changes.added.push(after);
      } else if (before && !after) {
        this.#entities.delete(key);
        changes.removed.push(before);
      }
    }
    return changes;
  }

  #ownerOf({ facts }: DirectoryEntry): string {
    const project = this.#entries.get(keyOf({ kind: 'Project', name: facts?.partOf ?? '' }));
    return facts?.owner ?? project?.facts?.owner ?? this.defaultOwner;
  }
}
