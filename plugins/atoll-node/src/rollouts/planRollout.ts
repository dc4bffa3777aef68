import { notReady, Readiness } from '../reconcile/Readiness';

export interface RolloutMember {
  cluster: string;
  /** Default: 0. */
  wave?: number;
  /** Whether it has been asked for what is being rolled out. */
  isCurrent: boolean;
  /** Its cluster does not answer, and did not fall silent during the change. */
  isAway: boolean;
  isReady: boolean;
  /** Why it is not ready. */
  message?: string;
  /** The reason with which it has failed. */
  failure?: string;
}

export interface RolloutPace {
  atOnce: number;
  waitMs: number;
  now: number;
  /** From the last plan for the same change. */
  wait?: RolloutPlan['wait'];
}

export interface RolloutPlan {
  /** The clusters to change now. */
  next: string[];
  /** Missing once every member has the change and is ready, but for those that are awaited. */
  unfinished?: Readiness;
  /** The clusters that get the change when they are back. */
  awaited: string[];
  /** A wave that begins at that time, if all before it stay ready. */
  wait?: { wave: number; until: number };
}

const ONE_BY_ONE: RolloutPace = { atOnce: 1, waitMs: 0, now: 0 };

/**
 * Changes a few clusters at a time, wave after wave, and none after a failure. In its wave, one that is
 * broken already goes first: it has least to lose, and the change may be its repair. One that is away
 * blocks no other, except that a whole wave of those proves nothing for the next.
 */
export function planRollout(all: RolloutMember[], pace = ONE_BY_ONE): RolloutPlan {
  const waveOf = (member: RolloutMember) => member.wave ?? 0;
  const awaited = all.filter(each => each.isAway && !each.isCurrent).map(each => each.cluster);
  const members = all
    .filter(each => !each.isAway)
    .toSorted(
      (a, b) =>
        waveOf(a) - waveOf(b) ||
        Number(a.isReady) - Number(b.isReady) ||
        a.cluster.localeCompare(b.cluster),
    );
  const outdated = members.filter(each => !each.isCurrent);
  const unready = members.filter(each => each.isCurrent && !each.isReady);
  const done = `${members.length - outdated.length - unready.length} of ${all.length} done`;
  const going = (detail: string, next: string[] = []) => ({
    ...{ next, awaited },
    unfinished: notReady('RollingOut', `${done}. ${detail}`),
  });
  const causeOf = ({ cluster, message }: RolloutMember) => `${cluster}: ${message}`;

  const failed = unready.find(each => each.failure);
  if (failed?.failure) {
    const unfinished = notReady(failed.failure, `Stopped with ${done}. ${causeOf(failed)}`);
    return { next: [], awaited, unfinished };
  }
  const [first, blocking] = [outdated[0], unready[0]];
  if (blocking && (!first || waveOf(blocking) < waveOf(first))) return going(causeOf(blocking));
  if (!first) return { next: [], awaited };

  const wave = waveOf(first);
  const earlier = all.filter(each => waveOf(each) < wave);
  const hasBegun = all.some(each => each.isCurrent && waveOf(each) >= wave);
  if (earlier.length && !hasBegun) {
    const untried = earlier.find(
      away => !earlier.some(each => each.isCurrent && waveOf(each) === waveOf(away)),
    );
    if (untried)
      return going(`Waiting for ${untried.cluster} to answer, since its wave comes first`);
    const until = pace.wait?.wave === wave ? pace.wait.until : pace.now + pace.waitMs;
    if (until > pace.now) {
      const begins = `Wave ${wave + 1} begins on ${new Date(until).toUTCString()}`;
      return { ...going(begins), wait: { wave, until } };
    }
  }
  const next = outdated
    .filter(each => waveOf(each) === wave)
    .slice(0, Math.max(pace.atOnce - unready.length, 0))
    .map(each => each.cluster);
  return going(blocking ? causeOf(blocking) : `${first.cluster} is next`, next);
}
