import { KubeClient } from '../client/KubeClient';
import { hashOf } from '../objects/hashOf';
import { describeObject, KubeObject } from '../objects/KubeObject';
import { isSubset } from './isSubset';
import { pausedForMs } from './pausedForMs';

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

export const ownerOf = (object: KubeObject) => object.metadata.annotations?.[OWNER_ANNOTATION];

/**
 * Makes objects so for one owner, in one pass. It writes only when something differs, adopts
 * nothing, and leaves paused objects alone.
 */
export class Applier {
  /** Set when a paused object was skipped: the time until the first such pause ends. */
  resumeAfterMs?: number;

  constructor(
    private readonly client: KubeClient,
    private readonly fieldManager: string,
    private readonly owner: string,
  ) {}

  /**
   * @param cached The object as a watch has it. Without it, the server is asked.
   * @param recordedUid Proves that the object is the owner's even if someone stripped its marks.
   */
  async ensure<T extends KubeObject>(wanted: T, cached?: T, recordedUid?: string): Promise<T> {
    const live = cached ?? (await this.client.get<T>(wanted, wanted.metadata));
    const marked = this.#mark(wanted);
    if (live) {
      if (ownerOf(live) !== this.owner && live.metadata.uid !== recordedUid) {
        throw new ForeignObjectError(live);
      }
      if (live.metadata.deletionTimestamp) {
        throw new Error(`${describeObject(live)} is being deleted`);
      }
      if (isSubset(marked, live) || this.#isPaused(live)) return live;
    }
    return this.client.apply(marked, this.fieldManager);
  }

  /** Returns false if the object is paused and stays. */
  async delete(live: KubeObject): Promise<boolean> {
    if (this.#isPaused(live)) return false;
    if (!live.metadata.deletionTimestamp) await this.client.delete(live);
    return true;
  }

  /** Takes Atoll's fields off an object and leaves it. Returns false if the object is paused. */
  async release(live: KubeObject): Promise<boolean> {
    if (this.#isPaused(live)) return false;
    const { name, namespace, uid } = live.metadata;
    const empty = {
      apiVersion: live.apiVersion,
      kind: live.kind,
      metadata: { name, namespace, uid },
    };
    await this.client.apply(empty, this.fieldManager);
    return true;
  }

  /** Ensures `wanted` in order, then deletes the owner's other objects among `existing`. */
  async sync(wanted: KubeObject[], existing: KubeObject[]): Promise<void> {
    const remaining = new Map(existing.map(object => [describeObject(object), object]));
    for (const object of wanted) {
      await this.ensure(object, remaining.get(describeObject(object)));
      remaining.delete(describeObject(object));
    }
    for (const object of remaining.values()) {
      if (ownerOf(object) === this.owner) await this.delete(object);
    }
  }

  #isPaused(live: KubeObject): boolean {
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
