import { messageOf, WorkQueue, WorkResult } from '@atoll/kube';
import type { Logger } from 'pino';
import { countFailure } from './agentMetrics';

const MAX_RETRY_MS = 3_000;

export interface Outcome extends WorkResult {
  /** What it lacks. Nothing was changed, and something will wake it when that arrives. */
  waitingFor?: string;
}

/** One level-triggered job, whose last outcome decides readiness. */
export class Routine {
  problem?: string;
  readonly #queue: WorkQueue;

  constructor(
    private readonly name: string,
    log: Logger,
    work: () => Promise<Outcome | void>,
  ) {
    this.problem = `${name}: not run yet`;
    this.#queue = new WorkQueue({
      maxRetryMs: MAX_RETRY_MS,
      work: async () => {
        const outcome = (await work()) ?? {};
        this.problem = outcome.waitingFor && `${name}: waiting for ${outcome.waitingFor}`;
        return outcome;
      },
      onError: (_key, error) => {
        countFailure();
        const problem = `${name}: ${messageOf(error)}`;
        if (problem !== this.problem) log.warn(problem);
        this.problem = problem;
      },
    });
  }

  readonly wake = (): void => this.#queue.add(this.name);

  stop(): Promise<void> {
    return this.#queue.stop();
  }
}
