import { ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';

const DEFAULT_PATIENCE_SECONDS = 300;

type Attempt = NonNullable<ExtensionInstall['status']['attempt']>;

export interface Judgement {
  attempt?: Attempt;
  /** Until it is given up. */
  remainingMs?: number;
}

/**
 * Decides on a change that is not ready. It is given up when Helm failed half-way or its time is
 * over, provided that there is a good release to go back to.
 */
export function judgeChange(
  { spec, status }: ExtensionInstall,
  { digest, problem, isFinal = false }: { digest: string; problem: string; isFinal?: boolean },
  now: number,
): Judgement {
  const seconds = spec.rollBackAfterSeconds ?? DEFAULT_PATIENCE_SECONDS;
  if (!seconds || !status.lastGood || status.lastGood.digest === digest) return {};
  const since =
    status.attempt?.digest === digest ? status.attempt.since : new Date(now).toISOString();
  const remainingMs = Date.parse(since) + seconds * 1000 - now;
  if (!isFinal && remainingMs > 0) return { attempt: { digest, since }, remainingMs };
  return {
    attempt: { digest, since, failure: isFinal ? problem : `After ${seconds} s, ${problem}` },
  };
}
