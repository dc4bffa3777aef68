import { notReady, ready, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { withSecrets } from '../../values/withSecrets';
import { ExtensionParts } from '../ExtensionParts';
import { DOWN_NODES_MS, readRollout } from './readRollout';
import { OrderedInstall, HelmReleaseStep } from './HelmReleaseOrder';
import { WantedHelmRelease } from './wantedHelmRelease';
import { rolloutProblem, Workload, WORKLOAD_TYPES, workloadsIn } from './workloads';

/** Renders the chart to learn its workloads' names. Other tools leave no record of a release. */
export async function watchElsewhere(
  { helm, secrets }: ExtensionParts,
  { spec, status }: OrderedInstall,
  { chart, values, digest, kubernetes }: WantedHelmRelease,
  context: TaskContext,
): Promise<HelmReleaseStep> {
  const target = {
    name: spec.extension,
    namespace: spec.namespace,
    kubernetes,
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
    const { namespace } = name;
    const live = (await context.watch<Workload>(WORKLOAD_TYPES[name.kind], { namespace })).get(
      name,
    );
    if (live && rolloutProblem(live)) requeueAfterMs = DOWN_NODES_MS;
    const { problem } = live
      ? await readRollout(live, await context.client())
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
