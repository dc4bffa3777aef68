import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  ExtensionRollout,
  extensionRolloutKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import {
  listSome,
  notReady,
  phaseOf,
  ready,
  ReconcileContext,
  ReconcileResult,
  shownWave,
} from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { sortBy } from 'lodash';
import { ChartCatalog } from '../catalog/ChartCatalog';
import { newestFor, newInstallProblem, versionProblem } from '../suitability';
import { judgeTarget } from './judgeTarget';
import { planInstalls } from './planInstalls';
import { installsOf, managerOf, targetsOf } from './rolloutInstalls';

/** Keeps one `ExtensionInstall` for each selected cluster, and changes them at the rollout's pace. */
export async function reconcileRollout(
  catalog: ChartCatalog,
  rollout: ExtensionRollout,
  { resources }: ReconcileContext,
): Promise<ReconcileResult<ExtensionRollout['status']>> {
  const { metadata, spec, status } = rollout;
  const entry = catalog.find(spec.extension);
  if (!entry)
    return notReady('UnknownExtension', `This hub no longer has the chart ${spec.extension}`);
  const selected = targetsOf(spec, entry, await resources.list(clusterKind));
  const version = spec.version ?? status.pinnedVersion ?? newestFor(entry, selected);
  if (!status.pinnedVersion)
    await resources.patchStatus(extensionRolloutKind, metadata, { pinnedVersion: version });
  const chart = await catalog.chart(entry.name, version);

  const all = await resources.list(extensionInstallKind);
  const installs = new Map(installsOf(rollout, all).map(each => [each.spec.cluster, each]));
  const targets = new Map(
    selected.map(cluster => {
      const install = installs.get(cluster.metadata.name);
      const problem =
        versionProblem(chart, cluster) ||
        (install ? undefined : newInstallProblem(catalog, entry, cluster, all));
      const target = judgeTarget({ ...spec, version }, { cluster, install, problem });
      return [cluster.metadata.name, target];
    }),
  );
  const { writes, waits, unfinished, wait, requeueAfterMs } = planInstalls(rollout, [
    ...targets.values(),
  ]);

  const attempt = ({ cluster }: ExtensionInstall['spec'], work: Promise<unknown>) =>
    work.catch((error: unknown) => waits.set(cluster, messageOf(error)));
  for (const [cluster, install] of installs) {
    if (targets.has(cluster)) continue;
    waits.set(cluster, 'Being removed');
    // Only a confirmed edit uninstalls, and that has begun its deletions itself.
    await attempt(
      install.spec,
      resources.delete(extensionInstallKind, install.metadata, { release: true }),
    );
  }
  for (const wanted of writes) {
    const install = { metadata: { name: `${metadata.name}.${wanted.cluster}` }, spec: wanted };
    await attempt(
      wanted,
      resources.put(extensionInstallKind, install, { managedBy: managerOf(rollout) }),
    );
  }

  const states = [...new Set([...targets.keys(), ...installs.keys()])].map(name => {
    const { cluster, change, problem = waits.get(name) } = targets.get(name) ?? {};
    const install = installs.get(name);
    const waiting = change ? 'Waiting for its turn' : 'Waiting for the cluster';
    return {
      name,
      ready: Boolean(change?.member.isReady && !problem),
      version: install?.status.release?.chartVersion,
      message: problem ?? (install && readyCondition(install)?.message) ?? waiting,
      wave: shownWave(cluster, spec.strategy),
      phase: phaseOf(change?.member),
    };
  });
  const clusters = sortBy(states, 'name');
  const lacking = clusters.filter(each => !each.ready).map(each => `${each.name}: ${each.message}`);
  const summary = clusters.length
    ? `${entry.name} ${version} on ${listSome(clusters.map(each => each.name))}`
    : 'It selects no cluster';
  const finishedGeneration = spec.strategy && metadata.generation;
  const differs = spec.clusterValues ?? (unfinished && status.differsByCluster);
  return {
    ...(unfinished ??
      (lacking.length ? notReady('ClustersNotReady', listSome(lacking)) : ready(summary))),
    status: {
      ...{ clusters, wait, differsByCluster: differs ? true : undefined },
      ...(!unfinished && { pinnedVersion: version, finishedGeneration }),
    },
    requeueAfterMs,
  };
}
