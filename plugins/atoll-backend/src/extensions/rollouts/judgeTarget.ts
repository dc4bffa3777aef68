import {
  Cluster,
  ExtensionInstall,
  ExtensionRollout,
  outageOf,
} from '@atoll/backstage-plugin-atoll-common';
import { installMember, RolloutMember, waveOf } from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf } from '@atoll/kube';
import { omit } from 'lodash';
import { valuesFor } from './valuesFor';

export interface Target {
  cluster: Cluster;
  install?: ExtensionInstall;
  /** Missing while it has a problem, or is not available yet. */
  change?: { spec: ExtensionInstall['spec']; member: RolloutMember };
  problem?: string;
}

/** What a rollout wants on one of its clusters, and how far that is. */
export function judgeTarget(
  rollout: ExtensionRollout['spec'] & { version: string },
  { cluster, install, problem }: Target,
): Target {
  const { name } = cluster.metadata;
  if (problem || !(install ?? cluster.status.identity)) return { cluster, install, problem };
  let values;
  try {
    values = valuesFor(rollout, cluster);
  } catch (error) {
    return { cluster, install, problem: messageOf(error) };
  }
  const spec = { ...omit(rollout, 'selector', 'strategy', 'clusterValues'), values, cluster: name };
  const standing = {
    cluster: name,
    isCurrent: isSame(install?.spec, spec),
    isAway: Boolean(outageOf(cluster)),
  };
  const member = install ? installMember(install, standing) : { ...standing, isReady: false };
  const wave = waveOf(cluster, rollout.strategy);
  return { cluster, install, change: { spec, member: { ...member, wave } } };
}
