import { isDeepStrictEqual } from 'node:util';
import { DirectoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { Entity } from '@backstage/catalog-model';
import { Neighbours, toEntity } from './toEntity';

const keyOf = ({ kind, project = '', name }: DirectoryEntry) => [kind, project, name].join('/');

export interface EntityChanges {
  added: Entity[];
  removed: Entity[];
  /** The adopter's entities whose tie to a resource has changed. */
  retied: string[];
}

/**
 * The directory so far, and the entities that each further stretch of it changes. It makes an entity
 * only when asked, since a fleet's entities would take much more room than their entries.
 */
export class EntitySet {
  readonly #entries = new Map<string, DirectoryEntry>();
  readonly #services = new Set<string>();
  /** By the reference of the adopter's entity: the key of the entry that is tied to it. */
  readonly #ties = new Map<string, string>();

  constructor(
    private readonly defaultOwner: string,
    private readonly namespace = 'default',
  ) {}

  all(): Generator<Entity> {
    return this.#untied(this.#entries.keys());
  }

  services(): Generator<Entity> {
    return this.#untied(this.#services);
  }

  /** The references of the adopter's entities that are tied to a resource. */
  ties(): Iterable<string> {
    return this.#ties.keys();
  }

  /** The entity that Atoll would have made in the place of the adopter's. */
  standInFor(ref: string): Entity | undefined {
    return this.#make(this.#ties.get(ref) ?? '')?.entity;
  }

  /** Like `update`, for a caller that will ask for `all`. */
  load(entries: DirectoryEntry[]): void {
    for (const entry of entries) {
      const key = keyOf(entry);
      const tiedTo = this.#entries.get(key)?.facts?.entityRef;
      if (tiedTo && this.#ties.get(tiedTo) === key) this.#ties.delete(tiedTo);
      if (entry.facts?.entityRef) this.#ties.set(entry.facts.entityRef, key);
      if (entry.facts) this.#entries.set(key, entry);
      else this.#entries.delete(key);
      if (entry.facts?.service) this.#services.add(key);
      else this.#services.delete(key);
    }
  }

  update(entries: DirectoryEntry[]): EntityChanges {
    const earlier = new Map([...this.#touchedBy(entries)].map(key => [key, this.#make(key)]));
    this.load(entries);

    const changes: EntityChanges = { added: [], removed: [], retied: [] };
    for (const [key, before] of earlier) {
      const after = this.#make(key);
      if (isDeepStrictEqual(before, after)) continue;
      if (after && !after.tiedTo) changes.added.push(after.entity);
      else if (before && !before.tiedTo) changes.removed.push(before.entity);
      changes.retied.push(...new Set([before?.tiedTo ?? [], after?.tiedTo ?? []].flat()));
    }
    return changes;
  }

  /** An entity also shows its project's owner, and the references of its project, its callers and its clusters. */
  #touchedBy(entries: DirectoryEntry[]): Set<string> {
    const changed = entries.filter(
      each => !isDeepStrictEqual(this.#entries.get(keyOf(each)), each),
    );
    const namesOf = (kind: string) =>
      new Set<string | undefined>(changed.flatMap(each => (each.kind === kind ? each.name : [])));
    const [projects, clusters] = [namesOf('Project'), namesOf('Cluster')];
    const touched = new Set(changed.map(keyOf));
    if (!projects.size && !clusters.size) return touched;
    this.#entries.forEach(({ facts }, key) => {
      if (
        projects.has(facts?.partOf) ||
        facts?.clusters?.some(name => clusters.has(name)) ||
        facts?.callers?.some(name => projects.has(name))
      )
        touched.add(key);
    });
    return touched;
  }

  *#untied(keys: Iterable<string>): Generator<Entity> {
    for (const key of keys) {
      const made = this.#make(key);
      if (made && !made.tiedTo) yield made.entity;
    }
  }

  #make(key: string): { entity: Entity; tiedTo?: string } | undefined {
    const entry = this.#entries.get(key);
    const entity = entry && toEntity(entry, this.#neighboursOf(entry));
    return entity && { entity, tiedTo: entry.facts?.entityRef };
  }

  #neighboursOf({ facts }: DirectoryEntry): Neighbours {
    const factsOf = (kind: string, name = '') => this.#entries.get(keyOf({ kind, name }))?.facts;
    const project = factsOf('Project', facts?.partOf);
    return {
      namespace: this.namespace,
      owner: facts?.owner ?? project?.owner ?? this.defaultOwner,
      system: project?.entityRef ?? facts?.partOf,
      callers: (facts?.callers ?? []).map(
        name => factsOf('Project', name)?.entityRef ?? `system:${this.namespace}/${name}`,
      ),
      clusters: (facts?.clusters ?? []).map(
        name => factsOf('Cluster', name)?.entityRef ?? `resource:${this.namespace}/${name}`,
      ),
    };
  }
}
