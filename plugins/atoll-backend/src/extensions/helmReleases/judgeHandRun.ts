import { notReady } from '@atoll/backstage-plugin-atoll-node';
import { OrderedInstall, HelmReleaseStep } from './HelmReleaseOrder';
import { HelmReleaseRecord } from './helmReleaseRecords';

/** Helm gives each of an uninstall's hooks five minutes. */
const UNINSTALL_PATIENCE_MS = 600_000;
const RECHECK_MS = 30_000;

/** Says why Atoll leaves a release alone that someone has run Helm on, or nothing if it need not. */
export function judgeHandRun(
  { metadata, status }: OrderedInstall,
  latest: HelmReleaseRecord | undefined,
  digest: string,
  now: number,
): HelmReleaseStep | undefined {
  if (!latest?.isOwn || status.overruledRevision === latest.revision) return undefined;
  const retry = `"atollctl retry ${metadata.name}"`;
  const leave = (reason: string, message: string) => ({
    ...notReady(reason, message),
    status: { handRevision: latest.revision },
    requeueAfterMs: RECHECK_MS,
  });
  const isUninstalling =
    latest.status === 'uninstalling' && now - latest.changedAt < UNINSTALL_PATIENCE_MS;
  if (isUninstalling || (latest.isByHand && latest.status.startsWith('pending-'))) {
    const since = new Date(latest.changedAt).toISOString();
    return leave(
      'HelmRunning',
      `Someone has been running Helm on it since ${since}. If that Helm has died, run ${retry}`,
    );
  }
  const isAsked = [
    status.release?.digest,
    status.attempt?.failure && status.attempt.digest,
  ].includes(digest);
  if (!latest.isByHand || !isAsked) return undefined;
  return leave(
    'Drifted',
    `Someone ran Helm on it, so revision ${latest.revision} may differ from the spec. To put that back, run ${retry}, or change the spec`,
  );
}
