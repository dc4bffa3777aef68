import { ClusterTask, notReady, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes } from '@atoll/kube';
import { withoutSecrets } from '../../values/withSecrets';
import { WatchError } from '../../workers/ClusterWatches';
import { ExtensionParts } from '../ExtensionParts';
import { HelmRuns } from './HelmRuns';
import { readRollout } from './readRollout';
import { HelmReleaseKeeper, HelmReleaseSite } from './HelmReleaseKeeper';
import { OrderedInstall, HelmReleaseOrder, HelmReleaseReport, takeStep } from './HelmReleaseOrder';
import { HELM_RELEASE_SECRETS, revisionsOf } from './helmReleaseRecords';
import { readStored } from './storedHelmRelease';
import { WantedHelmRelease } from './wantedHelmRelease';
import { watchElsewhere } from './watchElsewhere';
import { Workload, WORKLOAD_TYPES, workloadsIn } from './workloads';

const HELM_OBJECTS = { labelSelector: 'app.kubernetes.io/managed-by=Helm' };

export type HelmReleaseTask = ClusterTask<HelmReleaseOrder, HelmReleaseReport>;

async function siteOf(
  parts: ExtensionParts,
  install: OrderedInstall,
  { values }: WantedHelmRelease,
  context: TaskContext,
): Promise<HelmReleaseSite> {
  const client = await context.client();
  const runs = new HelmRuns(parts, install, client, context);
  return {
    signal: context.signal,
    permit: change => context.permit(change),
    revisions: () => runs.revisions(),
    upgrade: wanted => runs.upgrade(wanted),
    rollBack: good => runs.rollBack(good),
    watchedRevision: async () =>
      revisionsOf(
        install,
        (await context.watch(builtinTypes.secret, HELM_RELEASE_SECRETS)).items(),
      )[0],
    workloadsOf: async revision =>
      workloadsIn((await readStored(revision, client)).manifest ?? '', install.spec.namespace),
    async workload(name, { mayBeOld }) {
      const type = WORKLOAD_TYPES[name.kind];
      const watched = (await context.watch<Workload>(type, HELM_OBJECTS)).get(name);
      return mayBeOld && watched ? watched : client.get<Workload>(type, name);
    },
    async describe(workloads) {
      const problems = workloads.map(async workload => {
        const { problem, reason } = await readRollout(workload, client);
        return reason
          ? `${problem} (${await withoutSecrets(parts.secrets, values, reason)})`
          : problem;
      });
      return (await Promise.all(problems)).filter(Boolean).join('; ');
    },
  };
}

async function uninstall(
  parts: ExtensionParts,
  install: OrderedInstall,
  canRunPods: boolean,
  context: TaskContext,
) {
  const runs = new HelmRuns(parts, install, await context.client(), context);
  const [latest] = await runs.revisions();
  if (latest?.isOwn) {
    await context.permit(`helm uninstall ${install.spec.extension}`);
    // Hooks get one try, and only where a pod can run: a chart must not be able to stay for good.
    await runs.uninstall(latest, { hooks: canRunPods && latest.status !== 'uninstalling' });
  }
  return notReady('Uninstalled', 'Helm has uninstalled it');
}

/** One task installs and uninstalls, so that the two never run at once. */
export const helmReleaseTask = (parts: ExtensionParts): HelmReleaseTask => ({
  name: 'helm',
  run: (order, context) =>
    takeStep(order.install, context.previous, async (install, setback) => {
      if ('uninstall' in order)
        return uninstall(parts, install, order.uninstall.canRunPods, context);
      const chart = await parts.catalog.chart(install.spec.extension, order.wanted.version);
      const wanted = { ...order.wanted, chart };
      try {
        if (install.spec.managedElsewhere)
          return await watchElsewhere(parts, install, wanted, context);
        const site = await siteOf(parts, install, wanted, context);
        return await new HelmReleaseKeeper(install, wanted, site, setback).step();
      } catch (error) {
        if (!(error instanceof WatchError)) throw error;
        // The time without an answer is not counted against a change.
        const { attempt } = install.status;
        return {
          ...notReady('Connecting', error.message),
          status: { attempt: attempt && { ...attempt, progress: undefined } },
        };
      }
    }),
});
