import {
  Cluster,
  clusterKind,
  ClusterUpgrade,
  compareVersions,
  describeProblem,
  InvalidResourceError,
  refuse,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import {
  listSome,
  Precheck,
  PrecheckContext,
  refuseEmptyWave,
  waveOf,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf } from '@atoll/kube';
import pLimit from 'p-limit';

const CHECKS_AT_ONCE = 8;

export const withVersion = ({ spec }: Cluster, version: string) => ({
  ...spec,
  provision: { ...spec.provision, version },
});

export const isAskedFor = ({ spec }: Cluster, version: string) =>
  compareVersions(spec.provision?.version ?? '', version) >= 0;

const causeOf = (error: unknown) =>
  error instanceof InvalidResourceError
    ? error.problems.map(describeProblem).join('; ')
    : messageOf(error);

const describeWaves = (clusters: Cluster[], { version, strategy }: ClusterUpgrade['spec']) =>
  [...Map.groupBy(clusters, each => waveOf(each, strategy))]
    .sort(([a], [b]) => a - b)
    .map(
      ([wave, those]) =>
        `Wave ${wave + 1} brings these to ${version}: ${listSome(those.map(each => each.metadata.name))}`,
    );

/** Tries each cluster's own upgrade as a dry run, and notes the clusters, so that none follows unchecked. */
export async function precheckUpgrade(
  { input: { spec }, previous }: Write<ClusterUpgrade['spec'], ClusterUpgrade['status']>,
  context: PrecheckContext,
): Promise<Precheck<ClusterUpgrade['status']>> {
  if (isSame(previous?.spec, spec)) return {};
  const clusters = await context.resources.list(clusterKind, {
    where: ({ metadata, spec: { role } }) =>
      role === 'workload' && !metadata.deletionTimestamp && selects(spec.selector, metadata.labels),
  });
  if (!clusters.length) refuse('spec.selector', 'selects no workload cluster');
  refuseEmptyWave(clusters, spec.strategy);
  const due = clusters.filter(each => !isAskedFor(each, spec.version));

  const limit = pLimit(CHECKS_AT_ONCE);
  const check = async (cluster: Cluster) => {
    const { name, labels, annotations } = cluster.metadata;
    const input = {
      metadata: { name, labels, annotations },
      spec: withVersion(cluster, spec.version),
    };
    try {
      const { destroys = [], warnings = [] } = await context.tryWrite(clusterKind, input);
      return { refusals: [], risks: destroys.map(each => `on ${name}, ${each}`), warnings };
    } catch (error) {
      return { refusals: [`${name}: ${causeOf(error)}`], risks: [], warnings: [] };
    }
  };
  const results = await Promise.all(due.map(each => limit(check, each)));
  const all = (part: keyof (typeof results)[number]) => [
    ...new Set(results.flatMap(each => each[part])),
  ];
  if (all('refusals').length)
    refuse('spec.version', `cannot be reached on every cluster. ${listSome(all('refusals'))}`);
  if (all('risks').length && !spec.acceptRisks)
    refuse('spec.acceptRisks', `must be set to go on, since ${listSome(all('risks'))}`);
  return {
    verified: { checked: clusters.map(each => each.metadata.uid) },
    warnings: [...describeWaves(due, spec), ...all('risks'), ...all('warnings')],
  };
}
