import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  isGivenUp,
  isReady,
} from '@atoll/backstage-plugin-atoll-common';
import {
  currentOutput,
  notReady,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { pick } from 'lodash';
import { ExtensionParts } from '../ExtensionParts';
import { findExposure } from '../secretExposure';
import { versionProblem } from '../suitability';
import { deliverPullSecrets } from './deliverPullSecrets';
import { stateIn, toOrdered } from './HelmReleaseOrder';
import { HelmReleaseTask } from './helmReleaseTask';
import { wantedHelmRelease } from './wantedHelmRelease';
import { onCluster } from '../installIndexes';

export async function reconcileInstall(
  parts: ExtensionParts,
  task: HelmReleaseTask,
  install: ExtensionInstall,
  context: ReconcileContext,
): Promise<ReconcileResult<ExtensionInstall['status']>> {
  const { spec, status } = install;
  const entry = parts.catalog.find(spec.extension);
  if (!entry)
    return notReady('UnknownExtension', `This hub no longer has the chart ${spec.extension}`);
  const cluster = await context.resources.get(clusterKind, { name: spec.cluster });
  if (!cluster?.status.identity) return notReady('Waiting', `${spec.cluster} is not available yet`);

  const wanted = await wantedHelmRelease(parts, entry, install, cluster);
  const { chart, digest } = wanted;
  const unsupported = digest !== status.release?.digest && versionProblem(chart, cluster);
  if (unsupported) return notReady('Unsupported', unsupported);
  if (!status.release && entry.dependsOn.length) {
    const there = await context.resources.list(extensionInstallKind, {
      ...onCluster(spec.cluster),
      where: isReady,
    });
    const missing = entry.dependsOn.filter(
      name => !there.some(each => each.spec.extension === name),
    );
    if (missing.length)
      return notReady('Waiting', `Waiting for ${missing.join(' and ')} to be ready`);
  }
  // Stored before Helm runs, so that no restart picks another version.
  const pin = { pinnedVersion: chart.version, kubernetes: chart.kubernetes };
  if (!status.pinnedVersion)
    await context.resources.patchStatus(extensionInstallKind, install.metadata, pin);

  // The order contains the release's state, so it is given anew when the status has changed.
  await context.resources.get(extensionInstallKind, install.metadata);
  const { values, kubernetes } = wanted;
  const report = context.ask(spec.cluster, task, {
    install: toOrdered(install),
    wanted: { version: chart.version, values, digest, kubernetes },
  });
  if (chart.followsImages) await deliverPullSecrets(cluster, spec.namespace, context);
  const result = currentOutput(report);
  if (report.error) return notReady('Failed', report.error);
  if (!result)
    return notReady('Progressing', `Bringing ${spec.cluster} to ${chart.name} ${chart.version}`);

  const isInstalled = result.state.release?.digest === digest;
  // A failed change moves no pin, so dropping `version` from the spec then keeps what runs.
  const isSettled =
    isInstalled && (result.ready || !status.lastGood || spec.rollBackAfterSeconds === 0);
  const exposure = result.ready && (await findExposure(spec, context.resources));
  return {
    ...(exposure
      ? notReady('SecretsExposed', `It runs, but ${exposure}`)
      : pick(result, 'ready', 'reason', 'message')),
    status: {
      ...stateIn(result.state),
      ...(isSettled && { ...pin, runningGeneration: install.metadata.generation }),
    },
  };
}

/** Says what the uninstall still waits for. */
export async function finalizeInstall(
  task: HelmReleaseTask,
  install: ExtensionInstall,
  context: ReconcileContext,
): Promise<string | undefined> {
  const { metadata, spec } = install;
  const cluster = await context.resources.get(clusterKind, { name: spec.cluster });
  if (metadata.deletionMode === 'release' || spec.managedElsewhere) return undefined;
  if (!cluster?.status.identity || isGivenUp(cluster)) return undefined;
  const uninstall = { canRunPods: cluster.status.nodes?.ready !== 0 };
  const report = context.ask(spec.cluster, task, { install: toOrdered(install), uninstall });
  return currentOutput(report) ? undefined : (report.error ?? 'Helm is uninstalling it');
}
