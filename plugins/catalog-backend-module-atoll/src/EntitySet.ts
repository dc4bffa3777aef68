import { isDeepStrictEqual } from 'node:util';
import { DirectoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Entity } from '@backstage/catalog-model';
import { Neighbours, toEntity } from './toEntity';

const keyOf = ({ kind, project = '', name }: DirectoryEntry) => `${kind}/${project}/${name}`;

export interface EntityChanges {
  added: Entity[];
  removed: Entity[];
  /** The adopter's entities whose tie to a resource has changed. */
  retied: string[];
}

/** The entities for the directory so far, and what each further stretch of it changes. */
export class EntitySet {
  readonly #entries = new Map<string, DirectoryEntry>();
  readonly #made = new Map<string, { entity: Entity; tiedTo?: string }>();
  readonly #ties = new Map<string, Entity>();

  constructor(
    private readonly defaultOwner: string,
    private readonly namespace = 'default',
  ) {}

  all(): Entity[] {
    return [...this.#made.values()].flatMap(({ entity, tiedTo }) => (tiedTo ? [] : entity));
  }

  /** By the reference of the adopter's entity: the one that Atoll would have made in its place. */
  get ties(): ReadonlyMap<string, Entity> {
    return this.#ties;
  }

  update(entries: DirectoryEntry[]): EntityChanges {
    const touched = new Set<string>();
    const [projects, clusters] = [new Set<string | undefined>(), new Set<string>()];
    for (const entry of entries) {
      const key = keyOf(entry);
      if (isDeepStrictEqual(this.#entries.get(key), entry)) continue;
      if (entry.facts) this.#entries.set(key, entry);
      else this.#entries.delete(key);
      touched.add(key);
      if (entry.kind === 'Project') projects.add(entry.name);
      if (entry.kind === 'Cluster') clusters.add(entry.name);
    }
    // An entity shows its project's owner, and the references of its project and its clusters.
    if (projects.size || clusters.size) {
      this.#entries.forEach(({ facts }, key) => {
        if (projects.has(facts?.partOf) || facts?.clusters?.some(name => clusters.has(name)))
          touched.add(key);
      });
    }

    const changes: EntityChanges = { added: [], removed: [], retied: [] };
    for (const key of touched) {
      const entry = this.#entries.get(key);
      const entity = entry && toEntity(entry, this.#neighboursOf(entry));
      const before = this.#made.get(key);
      const after = entity && { entity, tiedTo: entry.facts?.entityRef };
      if (isDeepStrictEqual(before, after)) continue;

      if (before?.tiedTo && this.#ties.get(before.tiedTo) === before.entity)
        this.#ties.delete(before.tiedTo);
      if (after) this.#made.set(key, after);
      else this.#made.delete(key);
      if (after?.tiedTo) this.#ties.set(after.tiedTo, after.entity);
      if (after && !after.tiedTo) changes.added.push(after.entity);
      else if (before && !before.tiedTo) changes.removed.push(before.entity);
      changes.retied.push(...new Set([before?.tiedTo ?? [], after?.tiedTo ?? []].flat()));
    }
    return changes;
  }

  #neighboursOf({ facts }: DirectoryEntry): Neighbours {
    const factsOf = (kind: string, name = '') => this.#entries.get(keyOf({ kind, name }))?.facts;
    const project = factsOf('Project', facts?.partOf);
    return {
      namespace: this.namespace,
      owner: facts?.owner ?? project?.owner ?? this.defaultOwner,
      system: project?.entityRef ?? facts?.partOf,
      clusters: (facts?.clusters ?? []).map(
        name => factsOf('Cluster', name)?.entityRef ?? `resource:${this.namespace}/${name}`,
      ),
    };
  }
}
