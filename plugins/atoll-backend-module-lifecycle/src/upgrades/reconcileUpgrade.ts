import {
  Cluster,
  clusterKind,
  ClusterUpgrade,
  compareVersions,
  isReady,
  outageOf,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import {
  listSome,
  notReady,
  paceOf,
  phaseOf,
  planRollout,
  ready,
  ReconcileContext,
  ReconcileResult,
  RolloutMember,
  shownWave,
  waveOf,
} from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { isAskedFor, withVersion } from './precheckUpgrade';

const FAILED = 'UpgradeFailed';
const RETRY_MS = 30_000;

function memberOf(cluster: Cluster, { version, strategy }: ClusterUpgrade['spec']): RolloutMember {
  const { metadata, status } = cluster;
  const isCurrent = isAskedFor(cluster, version);
  const isDescribed = status.observedGeneration === metadata.generation;
  const { reason, message = 'starting' } = (isDescribed && readyCondition(cluster)) || {};
  const hasReached = compareVersions(status.progress?.version ?? 'v0.0.0', version) >= 0;
  return {
    ...{ cluster: metadata.name, wave: waveOf(cluster, strategy), isCurrent, message },
    // Unlike a chart's, an upgrade repairs nothing, so one that is not well waits for its turn until it is.
    isAway: !isCurrent && (!isReady(cluster) || Boolean(outageOf(cluster))),
    isReady: isReady(cluster) && (hasReached || !isCurrent),
    failure: isCurrent && reason === 'ProviderFailed' ? FAILED : undefined,
  };
}

/** Sets the version of one cluster after another. Each then upgrades as if a person had asked. */
export async function reconcileUpgrade(
  upgrade: ClusterUpgrade,
  { resources }: ReconcileContext,
): Promise<ReconcileResult<ClusterUpgrade['status']>> {
  const { metadata, spec, status } = upgrade;
  const { version } = spec;
  const finished = { ...ready(`It has brought its clusters to ${version}`), reason: 'Finished' };
  // What becomes of its clusters afterwards is none of its business.
  if (status.finishedGeneration === metadata.generation) return finished;
  const checked = new Set(status.checked);
  const clusters = await resources.list(clusterKind, {
    where: ({ metadata: { uid, deletionTimestamp } }) => checked.has(uid) && !deletionTimestamp,
  });
  const members = clusters.map(each => memberOf(each, spec));
  const { pace, keep } = paceOf(upgrade);
  const plan = planRollout(members, pace);

  let refusal: { name: string; message: string } | undefined;
  for (const name of plan.next) {
    try {
      await resources.atomically(async writer => {
        const cluster = await writer.get(clusterKind, { name });
        if (cluster)
          await writer.amend(clusterKind, { name }, withVersion(cluster, version), { admit: true });
      });
    } catch (error) {
      refusal = { name, message: messageOf(error) };
      break;
    }
  }

  const states = clusters.map((cluster, index) => {
    const [{ name }, member] = [cluster.metadata, members[index]];
    const phase = phaseOf(member);
    const isDue = phase === 'Waiting' && !member?.isAway;
    return {
      ...{ name, ready: phase === 'Done', phase, wave: shownWave(cluster, spec.strategy) },
      version: cluster.status.progress?.version,
      message: (isDue ? 'Waiting for its turn' : member?.message) ?? '',
      ...(refusal?.name === name && { ...refusal, phase: 'Failed' as const }),
    };
  });
  const state = refusal
    ? notReady(FAILED, `Stopped at ${refusal.name}: ${refusal.message}`)
    : (plan.unfinished ??
      (plan.awaited.length
        ? notReady('RollingOut', `Waiting until these are ready: ${listSome(plan.awaited)}`)
        : finished));
  const { wait, requeueAfterMs } = keep(plan);
  const notice = {
    ...{ key: 'stopped', to: [], severity: 'high' as const, description: state.message },
    title: `The upgrade ${metadata.name} has stopped`,
    link: `/atoll/clusters/upgrades/${metadata.name}`,
  };
  return {
    ...state,
    status: {
      clusters: states,
      wait,
      finishedGeneration: state.ready ? metadata.generation : undefined,
    },
    notices: state.reason === FAILED ? [notice] : [],
    requeueAfterMs: refusal ? RETRY_MS : requeueAfterMs,
  };
}
