import { setImmediate as nextTurn } from 'node:timers/promises';
import { backoffMs } from './backoffMs';

/** Retrying cannot help: the key waits until something adds it again. */
export class TerminalError extends Error {
  override readonly name = 'TerminalError';
}

export interface WorkResult {
  /** Work on the key again after this long, unless something adds it sooner. */
  requeueAfterMs?: number;
}

export interface WorkQueueOptions {
  work(key: string): Promise<WorkResult | void>;
  onError(key: string, error: unknown): void;
  /** Each lane has workers of its own, so a slow lane delays no other. */
  laneOf?(key: string): string;
  workersPerLane?: number | ((lane: string) => number);
  maxRetryMs?: number;
}

interface Lane {
  waiting: Set<string>;
  workers: number;
}

// The longest delay that setTimeout takes without firing at once.
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * The one place that decides when work is retried. A key never runs twice at once, and however
 * often it is added while it waits or runs, it runs once more.
 */
export class WorkQueue {
  readonly #lanes = new Map<string, Lane>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #addedWhileRunning = new Set<string>();
  readonly #failures = new Map<string, number>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #stopped = false;

  constructor(private readonly options: WorkQueueOptions) {}

  add(key: string): void {
    if (this.#stopped) return;
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    if (this.#running.has(key)) {
      this.#addedWhileRunning.add(key);
      return;
    }
    const name = this.options.laneOf?.(key) ?? '';
    const lane = this.#lanes.get(name) ?? { waiting: new Set(), workers: 0 };
    this.#lanes.set(name, lane);
    lane.waiting.add(key);
    const { workersPerLane: most = 4 } = this.options;
    if (lane.workers < (typeof most === 'number' ? most : most(name))) void this.#drain(name, lane);
  }

  /** Drops waiting work, and resolves when running work has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all(this.#running.values());
  }

  async #drain(name: string, lane: Lane): Promise<void> {
    lane.workers++;
    // Yielding lets a burst of events become one run, and keeps a busy key from starving I/O.
    for (await nextTurn(); !this.#stopped; await nextTurn()) {
      const [key] = lane.waiting;
      if (key === undefined) break;
      lane.waiting.delete(key);
      // A key that changed lanes may have waited in two.
      if (this.#running.has(key)) {
        this.#addedWhileRunning.add(key);
        continue;
      }
      const run = Promise.resolve().then(() => this.#run(key));
      this.#running.set(key, run);
      await run;
      this.#running.delete(key);
      if (this.#addedWhileRunning.delete(key)) this.add(key);
    }
    if (--lane.workers === 0) this.#lanes.delete(name);
  }

  async #run(key: string): Promise<void> {
    try {
      const result = await this.options.work(key);
      this.#failures.delete(key);
      if (result?.requeueAfterMs !== undefined) this.#addAfter(key, result.requeueAfterMs);
    } catch (error) {
      if (this.#stopped) return;
      this.options.onError(key, error);
      if (error instanceof TerminalError) return;
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#addAfter(key, backoffMs(failures, this.options.maxRetryMs ?? 30_000));
    }
  }

  #addAfter(key: string, delayMs: number): void {
    if (this.#stopped) return;
    this.#timers.set(
      key,
      setTimeout(() => this.add(key), Math.min(Math.max(delayMs, 0), MAX_TIMER_MS)),
    );
  }
}
