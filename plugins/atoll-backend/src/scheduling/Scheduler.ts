import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { WorkQueue, WorkResult } from '@atoll/kube';
import { batched } from '../store/batched';
import { ResourceChange } from '../store/ResourceCache';
import { Gate } from './Gate';
import { Subscriptions, TopicId, topicIdOf } from './Subscriptions';

/** It may be asked about a change under another topic. */
export type Concern = (change: ResourceChange) => boolean;

/** Runs the work again when something happens under this topic, unless it is of no concern. */
export type DependOn = (topic: string, concern?: Concern) => void;

const AT_ONCE = 96;

/** How many keys of the backlog are let in at a time, and beside how much other work. */
const HELPING = 16;
const BESIDE = AT_ONCE / 2;
/** After a change they go one by one, since each of its steps waits for a turn of the event loop. */
const GENTLE_BESIDE = 1;
const GENTLE_FOR_MS = 1_000;
/** So that steady work cannot starve the backlog. */
const GENTLE_WAIT_MS = 25;
const GIVE_WAY_MS = 20;

const PRUNED_PER_TURN = 2_048;

export interface SchedulerOptions {
  run(key: string, dependOn: DependOn): Promise<WorkResult | void>;
  /** Whether the key is this replica's to work on. */
  isOwn(key: string): boolean;
  /** A lane that is full delays no other. */
  laneOf(key: string): string;
  workersPerLane: number;
  /** While this is true, the rest of a backlog waits. `fed` is how many of its keys have begun. */
  givesWay?(fed: number): boolean;
  onError(key: string, error: unknown): void;
}

/** Works on keys, and on each again whenever what its last run read changes. */
export class Scheduler {
  readonly #subscriptions = new Subscriptions();
  /** By key, for the topics of which only some changes concern it. */
  readonly #concerns = new Map<string, Map<TopicId, Concern[]>>();
  readonly #whenUnused = new Map<TopicId, (() => void)[]>();
  readonly #gate = new Gate(AT_ONCE);
  readonly #backlog = new Set<string>();
  readonly #queue: WorkQueue;
  #isFeeding = false;
  #gentleUntil = 0;

  /** Forgets the keys that are no longer this replica's. */
  readonly prune = batched<void>(async () => {
    let seen = 0;
    for (const keys of [this.#backlog, this.#subscriptions.keys()])
      for (const key of keys) {
        if (!this.options.isOwn(key)) {
          this.#backlog.delete(key);
          this.#keepOnly(key);
        }
        if (++seen % PRUNED_PER_TURN === 0) await nextTurn();
      }
  });

  constructor(private readonly options: SchedulerOptions) {
    this.#queue = new WorkQueue({
      ...options,
      work: key => this.#gate.pass(() => this.#run(key)),
    });
  }

  /** How many keys wait for spare time. */
  get backlog(): number {
    return this.#backlog.size;
  }

  add(key: string): void {
    this.#backlog.delete(key);
    if (this.options.isOwn(key)) this.#queue.add(key);
  }

  /** These are taken in order, whenever no other work waits. */
  addWhenIdle(keys: Iterable<string>): void {
    for (const key of keys) this.#backlog.add(key);
    if (!this.#isFeeding) void this.#feed();
  }

  /** Slows the backlog for a moment, since someone may be waiting for a change. */
  makeWay(): void {
    this.#gentleUntil = performance.now() + GENTLE_FOR_MS;
  }

  /** Takes a key out of the backlog, if it is there, and works on it now. */
  hasten(key: string): void {
    if (this.#backlog.has(key)) this.add(key);
  }

  wake(name: string, change?: ResourceChange): void {
    const topic = topicIdOf(name);
    for (const key of this.#subscriptions.keysOf(topic)) {
      const concerns = this.#concerns.get(key)?.get(topic);
      if (!change || !concerns || concerns.some(concern => concern(change))) this.add(key);
    }
  }

  /** Calls `listener` once, when the last key stops depending on the topic. */
  whenUnused(name: string, listener: () => void): void {
    const topic = topicIdOf(name);
    this.#whenUnused.set(topic, [listener].concat(this.#whenUnused.get(topic) ?? []));
  }

  stop(): Promise<void> {
    this.#backlog.clear();
    return this.#queue.stop();
  }

  async #feed(): Promise<void> {
    this.#isFeeding = true;
    let fed = 0;
    for (const key of this.#backlog) {
      this.add(key);
      const isGentle = performance.now() < this.#gentleUntil;
      if (++fed % HELPING && !isGentle) continue;
      // The queue begins on them in the next turn.
      await nextTurn();
      const since = performance.now();
      await this.#gate.clear(() =>
        isGentle && performance.now() - since < GENTLE_WAIT_MS ? GENTLE_BESIDE : BESIDE,
      );
      while (this.#backlog.size && this.options.givesWay?.(fed)) await delay(GIVE_WAY_MS);
    }
    this.#isFeeding = false;
  }

  async #run(key: string): Promise<WorkResult | void> {
    if (!this.options.isOwn(key)) return undefined;
    const used = new Set<TopicId>();
    try {
      const result = await this.options.run(key, (name, concern) => {
        const topic = topicIdOf(name);
        const concerns = this.#concerns.get(key);
        // This run's first read of a topic replaces the last run's.
        const earlier = used.has(topic) ? concerns?.get(topic) : [];
        if (!concern || !earlier) concerns?.delete(topic);
        else
          this.#concerns.set(
            key,
            (concerns ?? new Map<TopicId, Concern[]>()).set(topic, [...earlier, concern]),
          );
        used.add(topic);
        this.#subscriptions.add(key, topic);
      });
      // A run that failed part of the way keeps its earlier topics, and so its watches.
      this.#keepOnly(key, used);
      return result;
    } finally {
      if (!this.options.isOwn(key)) this.#keepOnly(key);
    }
  }

  #keepOnly(key: string, kept = new Set<TopicId>()): void {
    const concerns = this.#concerns.get(key);
    for (const topic of concerns?.keys() ?? []) if (!kept.has(topic)) concerns?.delete(topic);
    if (!concerns?.size) this.#concerns.delete(key);

    for (const topic of this.#subscriptions.keepOnly(key, kept)) {
      const listeners = this.#whenUnused.get(topic) ?? [];
      this.#whenUnused.delete(topic);
      for (const listener of listeners) listener();
    }
  }
}
