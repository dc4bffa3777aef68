import { WorkQueue, WorkResult } from '@atoll/kube';
import { ResourceChange } from '../store/ResourceCache';

export type Concern = (change: ResourceChange) => boolean;

/** Wakes the running task again when something happens under this topic, unless it is of no concern. */
export type DependOn = (topic: string, concern?: Concern) => void;

const ALL: Concern[] = [() => true];

export interface Task {
  /** The cluster that it may have to wait for. */
  lane?: string;
  run(dependOn: DependOn): Promise<WorkResult | void>;
}

/** Runs all of the hub's work on one queue, and again whenever what a task last read changes. */
export class Scheduler {
  readonly #tasks = new Map<string, Task>();
  readonly #topicsOf = new Map<string, Set<string>>();
  readonly #subscribers = new Map<string, Map<string, Concern[]>>();
  readonly #whenUnused = new Map<string, () => void>();
  readonly #queue: WorkQueue;

  constructor(onError: (key: string, error: unknown) => void) {
    this.#queue = new WorkQueue({
      work: key => this.#run(key),
      laneOf: key => this.#tasks.get(key)?.lane ?? '',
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
    for (const [key, concerns] of this.#subscribers.get(topic) ?? []) {
      if (!change || concerns.some(concern => concern(change))) this.#queue.add(key);
    }
  }

  /** Calls `listener` once, when the last task stops depending on the topic. */
  whenUnused(topic: string, listener: () => void): void {
    this.#whenUnused.set(topic, listener);
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  async #run(key: string): Promise<WorkResult | void> {
    const task = this.#tasks.get(key);
    if (!task) return undefined;
    const used = new Set<string>();
    try {
      const result = await task.run((topic, concern) => {
        const subscribers = this.#subscribers.get(topic) ?? new Map<string, Concern[]>();
        // This run's first read of a topic replaces the last run's.
        const earlier = (used.has(topic) && subscribers.get(key)) || [];
        subscribers.set(key, concern && earlier !== ALL ? [...earlier, concern] : ALL);
        used.add(topic);
        this.#topicsOf.set(key, (this.#topicsOf.get(key) ?? new Set<string>()).add(topic));
        this.#subscribers.set(topic, subscribers);
      });
      // A run that failed part of the way keeps its earlier topics, and so its watches.
      this.#keepOnly(key, used);
      return result;
    } finally {
      if (!this.#tasks.has(key)) this.#keepOnly(key, new Set());
    }
  }

  #keepOnly(key: string, kept: Set<string>): void {
    for (const topic of this.#topicsOf.get(key) ?? []) {
      if (kept.has(topic)) continue;
      const subscribers = this.#subscribers.get(topic);
      subscribers?.delete(key);
      if (subscribers?.size) continue;
      this.#subscribers.delete(topic);
      this.#whenUnused.get(topic)?.();
      this.#whenUnused.delete(topic);
    }
    if (kept.size) this.#topicsOf.set(key, kept);
    else this.#topicsOf.delete(key);
  }
}
