import { randomInt } from 'node:crypto';
import { partition, pull, size } from 'lodash';

/** A topic's name as a number. Two topics may share one, and then wake each other's keys too. */
export type TopicId = number;

/** Nobody can choose names that collide. */
const SEED = randomInt(2 ** 31);

/** FNV-1a. */
export function topicIdOf(name: string): TopicId {
  let hash = SEED;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 16777619);
  return hash;
}

/** More keys than this go in a set. */
const FEW = 32;

/** Which keys have read which topics. A fleet has millions of these, and most topics have one key. */
export class Subscriptions {
  readonly #keysOf = new Map<TopicId, string | string[] | Set<string>>();
  readonly #topicsOf = new Map<string, TopicId[]>();

  keys(): Iterable<string> {
    return this.#topicsOf.keys();
  }

  keysOf(topic: TopicId): Iterable<string> {
    const keys = this.#keysOf.get(topic) ?? [];
    return typeof keys === 'string' ? [keys] : keys;
  }

  add(key: string, topic: TopicId): void {
    const keys = this.#keysOf.get(topic);
    if (
      keys instanceof Set
        ? keys.has(key)
        : keys === key || (Array.isArray(keys) && keys.includes(key))
    )
      return;
    if (keys instanceof Set) keys.add(key);
    else if (keys === undefined) this.#keysOf.set(topic, key);
    else {
      const all = [key].concat(keys);
      this.#keysOf.set(topic, all.length > FEW ? new Set(all) : all);
    }
    if (!this.#topicsOf.get(key)?.push(topic)) this.#topicsOf.set(key, [topic]);
  }

  /** Returns the topics that this leaves without a key. */
  keepOnly(key: string, kept: ReadonlySet<TopicId>): TopicId[] {
    const [staying, going] = partition(this.#topicsOf.get(key), topic => kept.has(topic));
    // A copy has no room to spare.
    if (staying.length) this.#topicsOf.set(key, staying.slice());
    else this.#topicsOf.delete(key);
    return going.filter(topic => {
      const keys = this.#keysOf.get(topic);
      if (keys instanceof Set) keys.delete(key);
      if (Array.isArray(keys)) pull(keys, key);
      return (typeof keys === 'string' || !size(keys)) && this.#keysOf.delete(topic);
    });
  }
}
