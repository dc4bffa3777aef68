import type { WatchCache } from '../cache/WatchCache';
import { KubeClient } from '../client/KubeClient';
import { objectPath } from '../client/objectPath';
import { hashOf } from '../objects/hashOf';
import { describeObject, KubeObject } from '../objects/KubeObject';
import { isSubset } from './isSubset';
import { kindByKind } from './kindByKind';
import { PAUSED_UNTIL_ANNOTATION, pausedForMs } from './pausedForMs';

/** The field manager of what the hub delivers. */
export const HUB_MANAGER = 'atoll-hub';
/** Narrows watches to Atoll's objects. It never decides a deletion. */
export const MANAGED_LABEL = 'atoll.dev/managed';
/** The record, on the object itself, of what Atoll made it for. */
export const OWNER_ANNOTATION = 'atoll.dev/owner';
const HASH_ANNOTATION = 'atoll.dev/applied-hash';

/** The wanted object's name is taken by something that Atoll did not make for this owner. */
export class ForeignObjectError extends Error {
  override readonly name = 'ForeignObjectError';

  constructor(object: KubeObject) {
    super(`${describeObject(object)} already exists, and Atoll did not make it for this`);
  }
}

const specOf = (object: KubeObject): unknown => Reflect.get(object, 'spec');

export const ownerOf = (object: KubeObject) => object.metadata.annotations?.[OWNER_ANNOTATION];

/**
 * Makes objects so for one owner, in one pass. It writes only when something differs, adopts
 * nothing, and leaves paused objects alone.
 */
export class Applier {
  /** Set when a paused object was skipped: the time until the first such pause ends. */
  resumeAfterMs?: number;

  /** @param watches Each has all objects of its kind that this may write, so the server is asked for none of those. */
  constructor(
    private readonly client: KubeClient,
    private readonly fieldManager: string,
    private readonly owner: string,
    private readonly watches: Pick<WatchCache, 'type' | 'synced' | 'get'>[] = [],
  ) {}

  /** @param cached The object as a watch has it. Without it, the server is asked. */
  async ensure<T extends KubeObject>(wanted: T, cached?: T): Promise<T> {
    const watch = this.watches.find(({ type, synced }) => synced && type.kind === wanted.kind);
    const live =
      cached ??
      (watch
        ? (watch.get(wanted.metadata) as T | undefined)
        : await this.client.get<T>(wanted, wanted.metadata));
    if (live) {
      if (ownerOf(live) !== this.owner) throw new ForeignObjectError(live);
      if (live.metadata.deletionTimestamp) {
        throw new Error(`${describeObject(live)} is being deleted`);
      }
      if (this.isCurrent(wanted, live) || this.isPaused(live)) return live;
    }
    return this.write(wanted);
  }

  /** With `exactSpec`, what others added to the spec counts as a difference too. */
  isCurrent(
    wanted: KubeObject,
    live: KubeObject,
    { exactSpec = false, byName = false } = {},
  ): boolean {
    return (
      isSubset(this.#mark(wanted), live, { byName }) &&
      (!exactSpec || isSubset(specOf(live), specOf(wanted)))
    );
  }

  /** Writes without asking whose the object is. */
  async write<T extends KubeObject>(wanted: T, options: { exactSpec?: boolean } = {}): Promise<T> {
    const applied = await this.client.apply(this.#mark(wanted), this.fieldManager);
    if (!options.exactSpec || this.isCurrent(wanted, applied, options)) return applied;
    // An apply leaves the fields that only others have set.
    return this.client.request('PATCH', objectPath(wanted, wanted.metadata), {
      query: { fieldManager: this.fieldManager },
      headers: { 'content-type': 'application/json-patch+json' },
      body: [{ op: 'replace', path: '/spec', value: specOf(wanted) }],
    });
  }

  /** Returns false if the object is paused and stays. */
  async delete(live: KubeObject): Promise<boolean> {
    if (this.isPaused(live)) return false;
    if (!live.metadata.deletionTimestamp) await this.client.delete(live);
    return true;
  }

  /** Takes Atoll's fields off an object, and leaves `left` in their place. Returns false if the object is paused. */
  async release(
    live: KubeObject,
    left: Pick<KubeObject['metadata'], 'labels' | 'annotations'> = {},
  ): Promise<boolean> {
    if (this.isPaused(live)) return false;
    const { name, namespace, uid } = live.metadata;
    const empty = {
      apiVersion: live.apiVersion,
      kind: live.kind,
      metadata: { name, namespace, uid, ...left },
    };
    await this.client.apply(empty, this.fieldManager);
    return true;
  }

  /** Like `release`, but takes only Atoll's marks off. */
  async unmark(live: KubeObject): Promise<boolean> {
    if (this.isPaused(live)) return false;
    const annotations = { [OWNER_ANNOTATION]: null, [HASH_ANNOTATION]: null };
    const metadata = { uid: live.metadata.uid, labels: { [MANAGED_LABEL]: null }, annotations };
    await this.client.mergePatch(live, { metadata });
    return true;
  }

  /** Ensures `wanted` kind after kind, then deletes the owner's other objects among `existing`. */
  async sync(wanted: KubeObject[], existing: KubeObject[]): Promise<void> {
    const remaining = new Map(existing.map(object => [describeObject(object), object]));
    await kindByKind(wanted, async object => {
      await this.ensure(object, remaining.get(describeObject(object)));
      remaining.delete(describeObject(object));
    });
    const unwanted = [...remaining.values()].filter(object => ownerOf(object) === this.owner);
    await kindByKind(unwanted, object => this.delete(object));
  }

  isPausedUntil(time: string): boolean {
    return this.isPaused({
      metadata: { name: '', annotations: { [PAUSED_UNTIL_ANNOTATION]: time } },
    });
  }

  isPaused(live: Pick<KubeObject, 'metadata'>): boolean {
    const remaining = pausedForMs(live);
    if (remaining) this.resumeAfterMs = Math.min(remaining, this.resumeAfterMs ?? remaining);
    return remaining > 0;
  }

  /** The hash shows a field that is no longer wanted, which a subset check alone would miss. */
  #mark<T extends KubeObject>(wanted: T): T {
    const { labels, annotations } = wanted.metadata;
    return {
      ...wanted,
      metadata: {
        ...wanted.metadata,
        labels: { ...labels, [MANAGED_LABEL]: 'true' },
        annotations: {
          ...annotations,
          [OWNER_ANNOTATION]: this.owner,
          [HASH_ANNOTATION]: hashOf(wanted),
        },
      },
    };
  }
}
