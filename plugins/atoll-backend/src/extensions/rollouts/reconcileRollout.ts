import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  ExtensionRollout,
  extensionRolloutKind,
  isReady,
  outageOf,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  planRollout,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf } from '@atoll/kube';
import { omit } from 'lodash';
import { listSome } from '../../resources/listSome';
import { ChartCatalog } from '../catalog/ChartCatalog';
import { newestFor, newInstallProblem, versionProblem } from '../suitability';
import { installsOf, managerOf, targetsOf } from './rolloutInstalls';

/** Keeps one `ExtensionInstall` for each selected cluster, and changes them one at a time. */
export async function reconcileRollout(
  catalog: ChartCatalog,
  rollout: ExtensionRollout,
  { resources }: ReconcileContext,
): Promise<ReconcileResult<ExtensionRollout['status']>> {
  const { metadata, spec, status } = rollout;
  const entry = catalog.find(spec.extension);
  if (!entry)
    return notReady('UnknownExtension', `This hub no longer has the chart ${spec.extension}`);
  const targets = targetsOf(spec, entry, await resources.list(clusterKind));
  const version = spec.version ?? status.pinnedVersion ?? newestFor(entry, targets);
  if (!status.pinnedVersion)
    await resources.patchStatus(extensionRolloutKind, metadata, { pinnedVersion: version });
  const chart = await catalog.chart(entry.name, version);
  const wanted = { ...omit(spec, 'selector'), version };

  const all = await resources.list(extensionInstallKind);
  const installs = new Map(installsOf(rollout, all).map(each => [each.spec.cluster, each]));
  const problems = new Map<string, string>();
  const attempt = (cluster: string, work: Promise<unknown>) =>
    work.catch((error: unknown) => problems.set(cluster, messageOf(error)));
  const put = (cluster: string, release: Omit<ExtensionInstall['spec'], 'cluster'>) =>
    attempt(
      cluster,
      resources.put(
        extensionInstallKind,
        { metadata: { name: `${metadata.name}.${cluster}` }, spec: { ...release, cluster } },
        { managedBy: managerOf(rollout) },
      ),
    );

  const selected = new Set(targets.map(each => each.metadata.name));
  for (const [cluster, install] of installs) {
    if (selected.has(cluster)) continue;
    problems.set(cluster, 'Being removed');
    // Only a confirmed edit uninstalls, and that has begun its deletions itself.
    await attempt(
      cluster,
      resources.delete(extensionInstallKind, install.metadata, { release: true }),
    );
  }

  const members = [];
  const newcomers = [];
  for (const target of targets) {
    const cluster = target.metadata.name;
    const install = installs.get(cluster);
    const problem =
      versionProblem(chart, target) ||
      (install ? undefined : newInstallProblem(catalog, entry, target, all));
    if (problem) problems.set(cluster, problem);
    else if (install)
      members.push({
        cluster,
        install,
        isCurrent: isSame(install.spec, { ...wanted, cluster }),
        isAway: Boolean(outageOf(target)),
      });
    else if (target.status.identity) newcomers.push(cluster);
  }

  const { next, unfinished, awaited } = planRollout(members);
  for (const cluster of awaited)
    problems.set(cluster, 'It does not answer, and gets the change when it does');
  if (next) await put(next, wanted);
  // While a change is under way, a new cluster starts from what the others still run.
  const earlier = members.find(each => !each.isCurrent && !each.isAway)?.install.spec;
  for (const cluster of newcomers) {
    if (!earlier && unfinished?.reason === 'RolledBack')
      problems.set(cluster, 'Waiting for the stopped change');
    else await put(cluster, earlier ?? wanted);
  }

  const clusters = [...new Set([...selected, ...installs.keys()])].toSorted().map(name => {
    const install = installs.get(name);
    const message =
      problems.get(name) ??
      (install && readyCondition(install)?.message) ??
      'Waiting for the cluster';
    return {
      name,
      ready: Boolean(install && isReady(install) && !problems.has(name)),
      version: install?.status.release?.chartVersion,
      message,
    };
  });
  const lacking = clusters.filter(each => !each.ready).map(each => `${each.name}: ${each.message}`);
  const summary = clusters.length
    ? `${entry.name} ${version} on ${listSome(clusters.map(each => each.name))}`
    : 'It selects no cluster';
  return {
    ...(unfinished ??
      (lacking.length ? notReady('ClustersNotReady', listSome(lacking)) : ready(summary))),
    status: { clusters, ...(!unfinished && { pinnedVersion: version }) },
  };
}
