import { Cluster, clusterKind, Resource } from '@atoll/backstage-plugin-atoll-common';
import { formatTable } from './formatTable';

/** Nothing, unless it is a workload cluster. */
export function formatSteps(resource: Resource): string | undefined {
  const steps = resource.kind === clusterKind.kind && (resource as Cluster).status.progress?.steps;
  if (!steps) return undefined;
  return formatTable([
    ['STEP', 'STATE', 'MESSAGE'],
    ...steps.map(({ name, state, message = '' }) => [name, state, message]),
  ]);
}
