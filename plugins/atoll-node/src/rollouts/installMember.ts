import { ExtensionInstall, isReady, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { RolloutMember } from './planRollout';

const FAILURES = ['RolledBack', 'HelmFailed'];

/** How an install stands in a rollout. `isAway` says that its cluster does not answer. */
export function installMember(
  install: ExtensionInstall,
  { cluster, isCurrent, isAway }: Pick<RolloutMember, 'cluster' | 'isCurrent' | 'isAway'>,
): RolloutMember {
  const { metadata, status } = install;
  const isDescribed = status.observedGeneration === metadata.generation;
  const { reason, message = 'starting' } = (isDescribed && readyCondition(install)) || {};
  return {
    ...{ cluster, isCurrent, message },
    isAway: isAway && !(isCurrent && status.attempt),
    isReady: isReady(install),
    failure: FAILURES.find(each => each === reason),
  };
}
