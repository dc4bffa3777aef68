import {
  Cluster,
  ClusterUpgrade,
  refuse,
  RolloutCluster,
  RolloutStrategy,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import { RolloutMember, RolloutPace, RolloutPlan } from './planRollout';

interface Rollout {
  metadata: { generation: number };
  spec: { strategy?: RolloutStrategy };
  status: Pick<ClusterUpgrade['status'], 'wait'>;
}

export function waveOf({ metadata }: Cluster, { waves = [] }: RolloutStrategy = {}): number {
  const index = waves.findIndex(each => selects(each, metadata.labels));
  return index < 0 ? waves.length : index;
}

/** With a misspelt label in it, a wave's clusters would come last, after those that they should shield. */
export function refuseEmptyWave(clusters: Cluster[], strategy?: RolloutStrategy): void {
  const used = new Set(clusters.map(each => waveOf(each, strategy)));
  const empty = strategy?.waves?.findIndex((_, wave) => !used.has(wave)) ?? -1;
  if (empty >= 0)
    refuse(
      `spec.strategy.waves[${empty}]`,
      `none of the selected clusters is in wave ${empty + 1}. Correct its labels, or take it out`,
    );
}

/** As the status gives it. */
export const shownWave = (cluster?: Cluster, strategy?: RolloutStrategy) =>
  cluster && strategy?.waves?.length ? waveOf(cluster, strategy) + 1 : undefined;

export function phaseOf(member?: RolloutMember): RolloutCluster['phase'] {
  if (!member?.isCurrent) return 'Waiting';
  if (member.isReady) return 'Done';
  return member.failure ? 'Failed' : 'Changing';
}

/** The pace for a plan, and what of that plan its planner returns, so that a wait outlasts a restart. */
export function paceOf({ metadata: { generation }, spec, status }: Rollout) {
  const { atOnce = 1, waitSeconds = 0 } = spec.strategy ?? {};
  const stored = status.wait?.generation === generation ? status.wait : undefined;
  const pace: RolloutPace = {
    ...{ atOnce, waitMs: waitSeconds * 1000, now: Date.now() },
    wait: stored && { wave: stored.wave - 1, until: Date.parse(stored.until) },
  };
  const keep = ({ wait }: RolloutPlan) => ({
    wait: wait && { wave: wait.wave + 1, generation, until: new Date(wait.until).toISOString() },
    // A timer takes no more than 24 days.
    requeueAfterMs: wait && Math.min(wait.until - pace.now, 3_600_000),
  });
  return { pace, keep };
}
