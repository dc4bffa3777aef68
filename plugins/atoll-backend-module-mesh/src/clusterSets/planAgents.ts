import { ClusterSet, ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import {
  installMember,
  notReady,
  planRollout,
  Readiness,
} from '@atoll/backstage-plugin-atoll-node';

type Agents = NonNullable<ClusterSet['status']['agents']>;

export type MemberAgents = Agents & { rollBackAfterSeconds?: number };

export interface AgentPlan {
  /** Missing until an install has worked, so that a wrong first image can be put right in config. */
  pinned?: Agents;
  /** Missing unless an upgrade is under way or has stopped. */
  upgrade?: Readiness;
  agentsOf(cluster: string): MemberAgents;
}

const areSame = (a: Agents, b: Agents) => a.version === b.version && a.image === b.image;

/** Decides which chart and image each member runs now. Only `spec.agents` changes them. */
export function planAgents(
  { spec, status }: ClusterSet,
  installs: ReadonlyMap<string, ExtensionInstall>,
  newest: Agents,
  away: string[] = [],
): AgentPlan {
  const members = [...installs]
    .filter(
      ([cluster, install]) =>
        spec.clusters.includes(cluster) && !install.metadata.deletionTimestamp,
    )
    .map(([cluster, install]) => {
      const { version = newest.version, values } = install.spec;
      return {
        cluster,
        install,
        agents: { version, image: typeof values.image === 'string' ? values.image : newest.image },
      };
    });
  const base =
    status.agents ??
    members.find(({ install }) => install.status.lastGood ?? install.spec.managedElsewhere)?.agents;
  const { version, image, rollBackAfterSeconds } = { ...(base ?? newest), ...spec.agents };
  const wanted = { version, image };
  if (!base) return { agentsOf: () => ({ ...wanted, rollBackAfterSeconds: 0 }) };

  const rollout = members.map(each => ({
    ...each,
    isCurrent: areSame(each.agents, wanted),
    isAway: away.includes(each.cluster),
  }));
  const isUpgrading = !areSame(base, wanted) || rollout.some(each => !each.isCurrent);
  const plan = isUpgrading
    ? planRollout(rollout.map(each => installMember(each.install, each)))
    : undefined;
  const awaited = plan?.awaited.join(', ');
  const next = plan?.next[0];
  const unfinished =
    plan?.unfinished ??
    (awaited ? notReady('RollingOut', `Waiting for ${awaited} to answer`) : undefined);
  const pinned = unfinished ? base : wanted;
  return {
    pinned,
    upgrade: unfinished,
    agentsOf(cluster) {
      const agents =
        cluster === next
          ? wanted
          : (members.find(each => each.cluster === cluster)?.agents ?? pinned);
      // Any other change, such as a new cable, must reach all members, and is never taken back.
      return {
        ...agents,
        rollBackAfterSeconds: areSame(agents, pinned) ? 0 : rollBackAfterSeconds,
      };
    },
  };
}
