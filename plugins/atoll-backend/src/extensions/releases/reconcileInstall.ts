import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  isReady,
} from '@atoll/backstage-plugin-atoll-common';
import { notReady, ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { ExtensionParts } from '../ExtensionParts';
import { versionProblem } from '../suitability';
import { findExposure } from '../secretExposure';
import { deliverPullSecrets } from './deliverPullSecrets';
import { InstallResult, ReleaseKeeper } from './ReleaseKeeper';
import { wantedRelease } from './wantedRelease';
import { watchElsewhere } from './watchElsewhere';

export async function reconcileInstall(
  parts: ExtensionParts & { keeper: ReleaseKeeper },
  install: ExtensionInstall,
  context: ReconcileContext,
): Promise<InstallResult> {
  const { spec, status } = install;
  const entry = parts.catalog.find(spec.extension);
  if (!entry)
    return notReady('UnknownExtension', `This hub no longer has the chart ${spec.extension}`);
  const cluster = await context.resources.get(clusterKind, { name: spec.cluster });
  if (!cluster?.status.identity) return notReady('Waiting', `${spec.cluster} is not available yet`);

  const wanted = await wantedRelease(parts, entry, install, cluster);
  const { chart, digest } = wanted;
  const unsupported = digest !== status.release?.digest && versionProblem(chart, cluster);
  if (unsupported) return notReady('Unsupported', unsupported);
  if (!status.release && entry.dependsOn.length) {
    const there = (await context.resources.list(extensionInstallKind)).filter(
      each => each.spec.cluster === spec.cluster && isReady(each),
    );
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

  const result = spec.managedElsewhere
    ? await watchElsewhere(parts, install, wanted, cluster, context)
    : await parts.keeper.keep(install, wanted, context);
  if (chart.followsImages) await deliverPullSecrets(cluster, spec.namespace, context);
  const isInstalled = result.status?.release?.digest === digest;
  // A failed change moves no pin, so dropping `version` from the spec then keeps what runs.
  const isSettled =
    isInstalled && (result.ready || !status.lastGood || spec.rollBackAfterSeconds === 0);
  const exposure = result.ready && (await findExposure(spec, context.resources));
  return {
    ...result,
    ...(exposure && notReady('SecretsExposed', `It runs, but ${exposure}`)),
    status: { ...result.status, ...(isSettled && pin) },
  };
}
