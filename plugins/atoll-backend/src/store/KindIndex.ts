import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { ResourceIndex } from '@atoll/backstage-plugin-atoll-node';

/** Finds the resources of one kind by the keys that a function gives for them. */
export class KindIndex {
  readonly #byKey = new Map<string, Set<Resource>>();

  constructor(
    readonly keysOf: ResourceIndex,
    all: readonly Resource[],
  ) {
    for (const resource of all) this.replace(undefined, resource);
  }

  find(keys: readonly string[]): Resource[] {
    return [...new Set(keys.flatMap(key => [...(this.#byKey.get(key) ?? [])]))];
  }

  replace(before: Resource | undefined, after: Resource | undefined): void {
    for (const key of before ? this.keysOf(before) : []) {
      const found = this.#byKey.get(key);
      if (before && found?.delete(before) && !found.size) this.#byKey.delete(key);
    }
    if (!after) return;
    for (const key of this.keysOf(after))
      this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<Resource>()).add(after));
  }
}
