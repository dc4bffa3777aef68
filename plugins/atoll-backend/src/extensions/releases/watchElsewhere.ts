import { Cluster, ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import { notReady, ready, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { ExtensionParts } from '../ExtensionParts';
import { withSecrets } from '../../values/withSecrets';
import { DOWN_NODES_MS, readRollout } from './readRollout';
import { InstallResult } from './ReleaseKeeper';
import { WantedRelease } from './wantedRelease';
import { rolloutProblem, WORKLOAD_TYPES, Workload, workloadsIn } from './workloads';

/** Renders the chart to learn its workloads' names. Other tools leave no record of a release. */
export async function watchElsewhere(
  { helm, secrets }: ExtensionParts,
  { spec, status }: ExtensionInstall,
  { chart, values, digest }: WantedRelease,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<InstallResult> {
  const target = {
    name: spec.extension,
    namespace: spec.namespace,
    kubernetes: cluster.status.version,
  };
  const workloads =
    status.release?.digest === digest
      ? status.release.workloads
      : workloadsIn(
          await withSecrets(secrets, values, all => helm.template(target, chart.archive, all)),
          spec.namespace,
        );
  const release = { revision: 0, chartVersion: chart.version, digest, workloads };

  const problems = [];
  let requeueAfterMs;
  for (const name of workloads) {
    const observed = await context.observe<Workload>(spec.cluster, WORKLOAD_TYPES[name.kind], {
      namespace: name.namespace,
    });
    if (observed.error ?? !observed.synced)
      return {
        ...notReady('Connecting', observed.error ?? `Reading ${spec.cluster}`),
        status: { release },
      };
    const live = observed.get(name);
    if (live && rolloutProblem(live)) requeueAfterMs = DOWN_NODES_MS;
    const { problem } = live
      ? await readRollout(live, await context.client(spec.cluster))
      : { problem: `${name.kind} ${name.name} is not installed` };
    if (problem) problems.push(problem);
  }
  const waitingFor = problems.join('; ');
  return {
    ...(waitingFor
      ? notReady('ManagedElsewhere', waitingFor)
      : ready(
          `Managed elsewhere, and ${workloads.length ? 'its workloads are ready' : 'it has no workloads to watch'}`,
        )),
    status: { release, attempt: undefined },
    requeueAfterMs,
  };
}
