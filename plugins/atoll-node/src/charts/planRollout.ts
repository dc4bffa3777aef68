import { ExtensionInstall, isReady, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { notReady, Readiness } from '../reconcile/Readiness';

export interface RolloutMember {
  cluster: string;
  install: ExtensionInstall;
  /** Whether its install asks for what is being rolled out. */
  isCurrent: boolean;
  /** Its cluster does not answer. */
  isAway: boolean;
}

export interface RolloutPlan {
  /** The cluster to change now. */
  next?: string;
  /** Missing once every member has the change and is ready, but for those that are awaited. */
  unfinished?: Readiness;
  /** The clusters that get the change when they are back. */
  awaited: string[];
}

function problemOf(install: ExtensionInstall) {
  const isDescribed = install.status.observedGeneration === install.metadata.generation;
  return isDescribed ? readyCondition(install) : { reason: '', message: 'starting' };
}

const hasBegun = ({ status }: ExtensionInstall) => Boolean(status.attempt);

/**
 * Changes one cluster at a time, and only while all that have the change are ready. One that is
 * broken already goes first: it has least to lose, and the change may be its repair. One that is
 * away holds up no other, unless it fell silent during the change.
 */
export function planRollout(all: RolloutMember[]): RolloutPlan {
  const awaited = all.filter(each => each.isAway && !each.isCurrent).map(each => each.cluster);
  const members = all.filter(each => !each.isAway || (each.isCurrent && hasBegun(each.install)));
  const ordered = members.toSorted(
    (a, b) =>
      Number(isReady(a.install)) - Number(isReady(b.install)) || a.cluster.localeCompare(b.cluster),
  );
  const outdated = ordered.filter(each => !each.isCurrent);
  const unready = ordered.filter(each => each.isCurrent && !isReady(each.install));
  const done = `${members.length - outdated.length - unready.length} of ${all.length} done`;

  const failed = unready.find(each => problemOf(each.install)?.reason === 'RolledBack');
  const holding = failed ?? unready[0];
  if (holding) {
    const cause = `${holding.cluster}: ${problemOf(holding.install)?.message}`;
    return {
      awaited,
      unfinished: failed
        ? notReady('RolledBack', `Stopped with ${done}. ${cause}`)
        : notReady('RollingOut', `${done}. ${cause}`),
    };
  }
  const next = outdated[0]?.cluster;
  return next
    ? { next, awaited, unfinished: notReady('RollingOut', `${done}. ${next} is next`) }
    : { awaited };
}
