import { Cluster, ExtensionRollout } from '@atoll/backstage-plugin-atoll-common';
import { paceOf, planRollout } from '@atoll/backstage-plugin-atoll-node';
import { partition } from 'lodash';
import { Target } from './judgeTarget';

/** It cannot wait for its wave, since the chart may be its CNI. */
const isBeingMade = ({ spec, status }: Cluster) =>
  spec.role === 'workload' && !status.progress?.version;

/** The installs that a rollout writes now, and why others wait. */
export function planInstalls(rollout: ExtensionRollout, targets: Target[]) {
  const { metadata, spec, status } = rollout;
  const changes = targets.flatMap(({ change, ...target }) =>
    change ? { ...change, ...target } : [],
  );
  const goesInWaves = spec.strategy && status.finishedGeneration !== metadata.generation;
  const [members, newcomers] = partition(
    changes,
    ({ install, cluster }) => install ?? (goesInWaves && !isBeingMade(cluster)),
  );
  const { pace, keep } = paceOf(rollout);
  const plan = planRollout(
    members.map(each => each.member),
    pace,
  );
  const writes = members.map(each => each.spec).filter(each => plan.next.includes(each.cluster));
  const waits = new Map(
    plan.awaited.map(name => [name, 'It does not answer, and gets the change when it does']),
  );

  // While a change is under way, a new cluster starts from what the others still run, if that is the same on all.
  const earlier =
    (spec.clusterValues ?? status.differsByCluster)
      ? undefined
      : members.find(({ install, member }) => install && !member.isCurrent && !member.isAway)
          ?.install?.spec;
  for (const { spec: wanted } of newcomers) {
    if (!earlier && plan.unfinished?.reason === 'RolledBack')
      waits.set(wanted.cluster, 'Waiting for the stopped change');
    else writes.push({ ...(earlier ?? wanted), cluster: wanted.cluster });
  }
  return { writes, waits, unfinished: plan.unfinished, ...keep(plan) };
}
