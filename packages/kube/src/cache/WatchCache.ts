import { setTimeout as delay } from 'node:timers/promises';
import { KubeClient, ObjectName, Selection } from '../client/KubeClient';
import { isKubeError, messageOf } from '../client/KubeError';
import { isSame } from '../objects/isSame';
import { KubeObject, KubeType } from '../objects/KubeObject';
import { sharingWith } from '../objects/sharingWith';
import { backoffMs } from '../queue/backoffMs';
import { awaitRetryTurn } from './awaitRetryTurn';

const WATCH_SECONDS = 300;
const WATCHDOG_GRACE_SECONDS = 30;
const MAX_RETRY_MS = 5_000;

const OVERDUE = new Error('The server did not end a watch when it should have');

const keyOf = ({ namespace, name }: ObjectName) => `${namespace ?? ''}/${name}`;

export interface WatchOptions<T> extends Selection {
  /** The key under which `indexed` finds an object. */
  indexBy?: (object: T) => string | undefined;
  /** It reads nothing until the first `refresh`. */
  isLazy?: boolean;
  /** What to keep of each object. It must keep the name and `resourceVersion`. */
  trim?: (object: T) => T;
  /** A change that leaves this part of an object as it was is stored, and told to no listener. */
  essenceOf?: (object: T) => unknown;
  /** The longest wait after a failure, for a kind that the cluster may well lack. */
  maxRetryMs?: number;
}

/**
 * A live copy of one collection. Unknown is not empty: until `synced`, the contents mean nothing,
 * and after a failure they stay as last seen while `failure` says what went wrong.
 */
export class WatchCache<T extends KubeObject = KubeObject> {
  synced = false;
  failure?: { message: string; since: Date };

  readonly #objects = new Map<string, T>();
  // A hub has tens of thousands of caches. So the index is made when it is first needed, and
  // listeners are added with `concat`, since `push` reserves room for 16 more.
  #index?: Map<string, Set<T>>;
  #objectListeners: ((object: T) => void)[] = [];
  #stateListeners: (() => void)[] = [];
  #lastRead?: T;
  #isStopped = false;
  /** Ends the current try, and the wait after it. */
  #interrupted?: AbortController;
  #awaitingList: (() => void)[] = [];

  constructor(
    private readonly client: KubeClient,
    readonly type: KubeType<T>,
    private readonly options: WatchOptions<T> = {},
  ) {
    if (!options.isLazy) void this.#run();
  }

  get(name: ObjectName): T | undefined {
    return this.#objects.get(keyOf(name));
  }

  items(): T[] {
    return [...this.#objects.values()];
  }

  indexed(key: string): T[] {
    return [...(this.#index?.get(key) ?? [])];
  }

  /** Called after each change, with the object as it was and then as it is, where each exists. */
  onObject(listener: (object: T) => void): this {
    this.#objectListeners = this.#objectListeners.concat(listener);
    return this;
  }

  /** Called when `synced` or `failure` changes. */
  onState(listener: () => void): this {
    this.#stateListeners = this.#stateListeners.concat(listener);
    return this;
  }

  /** Called when anything changes. */
  onChange(listener: () => void): this {
    return this.onObject(listener).onState(listener);
  }

  /** Resolves once the contents are from a list that began after this call, or the cache stops. */
  refresh(): Promise<void> {
    if (this.#isStopped) return Promise.resolve();
    const listed = new Promise<void>(resolve => this.#awaitingList.push(resolve));
    if (this.#interrupted) this.#interrupted.abort();
    else void this.#run();
    return listed;
  }

  stop(): void {
    this.#isStopped = true;
    this.#interrupted?.abort();
    for (const resolve of this.#awaitingList) resolve();
  }

  async #run(): Promise<void> {
    let resourceVersion: string | undefined;
    let failures = 0;

    while (!this.#isStopped) {
      const started = Date.now();
      const interrupted = (this.#interrupted = new AbortController());
      const { signal } = interrupted;
      if (this.#awaitingList.length) resourceVersion = undefined;
      try {
        resourceVersion = await this.#follow(
          resourceVersion ?? (await this.#relist()),
          interrupted,
        );
      } catch (error) {
        if (this.#isStopped) return;
        // A server that comes back may have been restored, so its old versions prove nothing.
        resourceVersion = undefined;
        const cause: unknown = signal.reason === OVERDUE ? OVERDUE : !signal.aborted && error;
        if (cause && !isKubeError(cause, 410)) this.#setState(this.synced, messageOf(cause));
      }
      failures = Date.now() - started > MAX_RETRY_MS ? 1 : failures + 1;
      const waitMs = backoffMs(failures, this.options.maxRetryMs ?? MAX_RETRY_MS);
      await delay(waitMs, undefined, { signal }).catch(() => {});
      if (resourceVersion === undefined) await awaitRetryTurn();
    }
  }

  /** Resolves to the last version that it has seen, when the server ends the watch. */
  async #follow(since: string, interrupted: AbortController): Promise<string | undefined> {
    // The spread keeps many watches from ending at once.
    const timeoutSeconds = Math.round(WATCH_SECONDS * (1 + Math.random()));
    const watchdog = setTimeout(
      () => interrupted.abort(OVERDUE),
      (timeoutSeconds + WATCHDOG_GRACE_SECONDS) * 1000,
    ).unref();
    const position = { resourceVersion: since, timeoutSeconds, signal: interrupted.signal };
    let latest: string | undefined = since;
    try {
      await this.client.watch(this.type, this.options, position, ({ type, object }) => {
        if (type !== 'BOOKMARK')
          this.#store(keyOf(object.metadata), type === 'DELETED' ? undefined : this.#keep(object));
        latest = object.metadata.resourceVersion;
      });
      return latest;
    } finally {
      clearTimeout(watchdog);
    }
  }

  async #relist(): Promise<string> {
    const served = this.#awaitingList.length;
    const { items, resourceVersion } = await this.client.list(this.type, this.options, object =>
      this.#keep(object),
    );
    const listed = new Map(items.map(item => [keyOf(item.metadata), item]));
    for (const key of new Set([...this.#objects.keys(), ...listed.keys()])) {
      this.#store(key, listed.get(key));
    }
    this.#setState(true);
    for (const resolve of this.#awaitingList.splice(0, served)) resolve();
    return resourceVersion;
  }

  #keep(object: T): T {
    return this.options.trim?.(object) ?? (this.#lastRead = sharingWith(this.#lastRead, object));
  }

  #store(key: string, after: T | undefined): void {
    const before = this.#objects.get(key);
    if (before?.metadata.resourceVersion === after?.metadata.resourceVersion) return;
    if (after) this.#objects.set(key, after);
    else this.#objects.delete(key);

    const oldKey = before && this.options.indexBy?.(before);
    if (before && oldKey !== undefined) {
      this.#index?.get(oldKey)?.delete(before);
      if (!this.#index?.get(oldKey)?.size) this.#index?.delete(oldKey);
    }
    const newKey = after && this.options.indexBy?.(after);
    if (after && newKey !== undefined) {
      this.#index ??= new Map();
      this.#index.set(newKey, (this.#index.get(newKey) ?? new Set<T>()).add(after));
    }

    const { essenceOf } = this.options;
    if (essenceOf && before && after && isSame(essenceOf(before), essenceOf(after))) return;
    for (const object of [before, after]) {
      if (object) for (const listener of this.#objectListeners) listener(object);
    }
  }

  #setState(synced: boolean, message?: string): void {
    if (synced === this.synced && message === this.failure?.message) return;
    this.synced = synced;
    this.failure = message ? { message, since: this.failure?.since ?? new Date() } : undefined;
    for (const listener of this.#stateListeners) listener();
  }
}
