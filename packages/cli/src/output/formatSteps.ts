import {
  Cluster,
  clusterKind,
  ClusterUpgrade,
  clusterUpgradeKind,
  extensionRolloutKind,
  RolloutCluster,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { formatTable } from './formatTable';

const ROLLOUTS = [clusterUpgradeKind.kind, extensionRolloutKind.kind];

const formatRollout = (clusters: RolloutCluster[] = []) =>
  formatTable([
    ['CLUSTER', 'WAVE', 'STATE', 'RUNS', 'MESSAGE'],
    ...clusters
      .toSorted((a, b) => (a.wave ?? 0) - (b.wave ?? 0))
      .map(({ name, wave = 1, phase = '', version = '', message }) => [
        name,
        String(wave),
        phase,
        version,
        message,
      ]),
  ]);

/** Nothing, unless it is a workload cluster or goes through a fleet. */
export function formatSteps(resource: Resource): string | undefined {
  if (ROLLOUTS.includes(resource.kind))
    return formatRollout((resource as ClusterUpgrade).status.clusters);
  const steps = resource.kind === clusterKind.kind && (resource as Cluster).status.progress?.steps;
  if (!steps) return undefined;
  return formatTable([
    ['STEP', 'STATE', 'MESSAGE'],
    ...steps.map(({ name, state, message = '' }) => [name, state, message]),
  ]);
}
