import { KubeClient, KubeObject, KubeType, WatchCache, WatchOptions } from '@atoll/kube';

type Member = Pick<WatchCache, 'type' | 'synced' | 'failure' | 'stop'>;

/** Watches whose contents mean something only once all of them have synced. */
export class CacheGroup {
  readonly #caches: Member[] = [];
  readonly #listeners = new Set<() => void>();

  watch<T extends KubeObject>(client: KubeClient, type: KubeType<T>, options?: WatchOptions<T>) {
    const cache = new WatchCache(client, type, options).onState(() => {
      if (this.synced) for (const listener of this.#listeners) listener();
    });
    this.#caches.push(cache);
    return cache;
  }

  get synced(): boolean {
    return this.#caches.every(cache => cache.synced);
  }

  /** Called when the last one has synced, and whenever one fails or recovers after that. */
  onSynced(listener: () => void): void {
    this.#listeners.add(listener);
  }

  failure(): string | undefined {
    const failed = this.#caches.find(cache => cache.failure);
    return failed && `Cannot watch ${failed.type.kind}: ${failed.failure?.message}`;
  }

  problem(): string | undefined {
    const waiting = this.#caches.find(cache => !cache.synced);
    return this.failure() ?? (waiting && `Still listing ${waiting.type.kind}`);
  }

  stop(): void {
    for (const cache of this.#caches) cache.stop();
  }
}
