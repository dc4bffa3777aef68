import { OrderedInstall } from './HelmReleaseOrder';

const DEFAULT_PATIENCE_SECONDS = 300;

type Attempt = NonNullable<OrderedInstall['status']['attempt']>;

export interface Judgement {
  attempt?: Attempt;
  /** Until it is given up. */
  remainingMs?: number;
}

/**
 * Decides on a change that is not ready. It is given up when Helm failed half-way or it has not
 * advanced for its time, provided that there is a good release to go back to.
 */
export function judgeChange(
  { spec, status }: OrderedInstall,
  {
    digest,
    problem,
    progress: reached = 0,
    isFinal = false,
  }: { digest: string; problem: string; progress?: number; isFinal?: boolean },
  now: number,
): Judgement {
  const seconds = spec.rollBackAfterSeconds ?? DEFAULT_PATIENCE_SECONDS;
  if (!seconds || !status.lastGood || status.lastGood.digest === digest) return {};
  const last = status.attempt?.digest === digest ? status.attempt : undefined;
  const progress = Math.max(reached, last?.progress ?? 0);
  const since = last && progress === last.progress ? last.since : new Date(now).toISOString();
  const remainingMs = Date.parse(since) + seconds * 1000 - now;
  if (!isFinal && remainingMs > 0) return { attempt: { digest, since, progress }, remainingMs };
  return {
    attempt: { digest, since, failure: isFinal ? problem : `After ${seconds} s, ${problem}` },
  };
}
