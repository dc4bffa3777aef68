import { WorkQueue, WorkResult } from '@atoll/kube';
import { ResourceChange } from '../store/ResourceCache';

export type Concern = (change: ResourceChange) => boolean;

/** Wakes the running task again when something happens under this topic, unless it is of no concern. */
export type DependOn = (topic: string, concern?: Concern) => void;

const ALL: Concern[] = [() => true];

/** What someone waits for does not queue behind the first look at a whole fleet. */
export const FRESH_LANE = 'Fresh changes';

export interface Task {
  /** The cluster that it may have to wait for. */
  lane?: string;
  run(dependOn: DependOn): Promise<WorkResult | void>;
}

interface Topic {
  name: string;
  subscribers: Map<string, Concern[]>;
  whenUnused?: () => void;
}

/** Runs all of the hub's work on one queue, and again whenever what a task last read changes. */
export class Scheduler {
  readonly #tasks = new Map<string, Task>();
  readonly #topicsOf = new Map<string, Topic[]>();
  readonly #topics = new Map<string, Topic>();
  readonly #queue: WorkQueue;

  constructor(onError: (key: string, error: unknown) => void) {
    this.#queue = new WorkQueue({
      work: key => this.#run(key),
      laneOf: key => this.#tasks.get(key)?.lane ?? '',
      // Tasks outside a cluster's lane wait only for the database, which takes their writes in batches.
      workersPerLane: lane => (lane && lane !== FRESH_LANE ? 4 : 32),
      onError,
    });
  }

  schedule(key: string, task: Task): void {
    this.#tasks.set(key, task);
    this.#queue.add(key);
  }

  forget(key: string): void {
    this.#tasks.delete(key);
    this.#keepOnly(key, new Set());
  }

  wake(topic: string, change?: ResourceChange): void {
    for (const [key, concerns] of this.#topics.get(topic)?.subscribers ?? []) {
      if (!change || concerns.some(concern => concern(change))) this.#queue.add(key);
    }
  }

  /** Calls `listener` once, when the last task stops depending on the topic. */
  whenUnused(topic: string, listener: () => void): void {
    this.#topic(topic).whenUnused = listener;
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  async #run(key: string): Promise<WorkResult | void> {
    const task = this.#tasks.get(key);
    if (!task) return undefined;
    const used = new Set<Topic>();
    try {
      const result = await task.run((name, concern) => {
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
      if (!this.#tasks.has(key)) this.#keepOnly(key, new Set());
    }
  }

  #topic(name: string): Topic {
    let topic = this.#topics.get(name);
    if (!topic) this.#topics.set(name, (topic = { name, subscribers: new Map() }));
    return topic;
  }

  #keepOnly(key: string, kept: Set<Topic>): void {
    for (const topic of this.#topicsOf.get(key) ?? []) {
      if (kept.has(topic)) continue;
      topic.subscribers.delete(key);
      if (topic.subscribers.size) continue;
      this.#topics.delete(topic.name);
      topic.whenUnused?.();
    }
    if (!kept.size) this.#topicsOf.delete(key);
    // A task that was forgotten in mid-run has lost what it read before that.
    else
      this.#topicsOf.set(
        key,
        [...kept].filter(topic => topic.subscribers.has(key)),
      );
  }
}
