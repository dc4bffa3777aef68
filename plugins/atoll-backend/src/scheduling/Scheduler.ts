import { setImmediate as nextTurn } from 'node:timers/promises';
import { WorkQueue, WorkResult } from '@atoll/kube';
import { ResourceChange } from '../store/ResourceCache';
import { Gate } from './Gate';

export type Concern = (change: ResourceChange) => boolean;

/** Runs the work again when something happens under this topic, unless it is of no concern. */
export type DependOn = (topic: string, concern?: Concern) => void;

const ALL: Concern[] = [() => true];

const AT_ONCE = 64;

/** How many keys of the backlog are let in at a time. */
const HELPING = 16;

export interface SchedulerOptions {
  run(key: string, dependOn: DependOn): Promise<WorkResult | void>;
  /** Whether the key is this replica's to work on. */
  isOwn(key: string): boolean;
  /** A lane that is full delays no other. */
  laneOf(key: string): string;
  workersPerLane: number;
  onError(key: string, error: unknown): void;
}

interface Topic {
  name: string;
  subscribers: Map<string, Concern[]>;
  whenUnused?: () => void;
}

/** Works on keys, and on each again whenever what its last run read changes. */
export class Scheduler {
  readonly #topicsOf = new Map<string, Topic[]>();
  readonly #topics = new Map<string, Topic>();
  readonly #gate = new Gate(AT_ONCE);
  readonly #backlog = new Set<string>();
  readonly #queue: WorkQueue;
  #isFeeding = false;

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

  /** Takes a key out of the backlog, if it is there, and works on it now. */
  hasten(key: string): void {
    if (this.#backlog.has(key)) this.add(key);
  }

  wake(topic: string, change?: ResourceChange): void {
    for (const [key, concerns] of this.#topics.get(topic)?.subscribers ?? []) {
      if (!change || concerns.some(concern => concern(change))) this.add(key);
    }
  }

  /** Calls `listener` once, when the last key stops depending on the topic. */
  whenUnused(topic: string, listener: () => void): void {
    this.#topic(topic).whenUnused = listener;
  }

  /** Forgets the keys that are no longer this replica's. */
  prune(): void {
    for (const key of this.#backlog) if (!this.options.isOwn(key)) this.#backlog.delete(key);
    for (const key of this.#topicsOf.keys()) if (!this.options.isOwn(key)) this.#keepOnly(key);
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
      if (++fed % HELPING) continue;
      // The queue begins on them in the next turn.
      await nextTurn();
      await this.#gate.clear();
    }
    this.#isFeeding = false;
  }

  async #run(key: string): Promise<WorkResult | void> {
    if (!this.options.isOwn(key)) return undefined;
    const used = new Set<Topic>();
    try {
      const result = await this.options.run(key, (name, concern) => {
        const topic = this.#topic(name);
        const last = topic.subscribers.get(key);
        // This run's first read of a topic replaces the last run's.
        const earlier = (used.has(topic) && last) || [];
        topic.subscribers.set(key, concern && earlier !== ALL ? [...earlier, concern] : ALL);
        used.add(topic);
        if (!last && !this.#topicsOf.get(key)?.push(topic)) this.#topicsOf.set(key, [topic]);
      });
      // A run that failed part of the way keeps its earlier topics, and so its watches.
      this.#keepOnly(key, used);
      return result;
    } finally {
      if (!this.options.isOwn(key)) this.#keepOnly(key);
    }
  }

  #topic(name: string): Topic {
    let topic = this.#topics.get(name);
    if (!topic) this.#topics.set(name, (topic = { name, subscribers: new Map() }));
    return topic;
  }

  #keepOnly(key: string, kept = new Set<Topic>()): void {
    for (const topic of this.#topicsOf.get(key) ?? []) {
      if (kept.has(topic)) continue;
      topic.subscribers.delete(key);
      if (topic.subscribers.size) continue;
      this.#topics.delete(topic.name);
      topic.whenUnused?.();
    }
    // A key that was pruned in mid-run has lost what it read before that.
    const topics = [...kept].filter(topic => topic.subscribers.has(key));
    if (topics.length) this.#topicsOf.set(key, topics);
    else this.#topicsOf.delete(key);
  }
}
