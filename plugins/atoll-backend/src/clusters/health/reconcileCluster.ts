import { Cluster, outageOf, VersionRange } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  notReady,
  Readiness,
  ready,
  ReconcileContext,
  ReconcileResult,
  Report,
} from '@atoll/backstage-plugin-atoll-node';
import { min } from 'lodash';
import { capabilitiesOf } from '../capabilitiesOf';
import { judgeVersion } from '../judgeVersion';
import { OnboardTask } from '../onboarding/onboardTask';
import { CONNECTOR } from '../registration/joinCommand';
import { rotateTokenTask } from '../rotateToken';
import { reconcileWorkload, WorkloadParts } from '../workloadClusters';
import { clusterNotices } from './clusterNotices';
import { ProbeOrder, ProbeReport } from './probeTask';

/** Whether an outage has lasted, or a join command has expired, depends on the time. */
const RECHECK_MS = 5_000;

export interface ClusterTasks {
  probe: ClusterTask<ProbeOrder, ProbeReport>;
  rotate: ReturnType<typeof rotateTokenTask>;
  onboard: OnboardTask;
}

type Result = ReconcileResult<Cluster['status']>;

function awaitingJoin({ metadata, status: { registration } }: Cluster): Readiness {
  const again = `Make another with "atollctl register ${metadata.name}"`;
  if (!registration) return notReady('JoinRevoked', `Its join command was revoked. ${again}`);
  if (Date.parse(registration.expiresAt) <= Date.now()) {
    return notReady('JoinExpired', `Its join command has expired. ${again}`);
  }
  return registration.problem
    ? notReady('JoinRefused', registration.problem)
    : notReady('AwaitingJoin', 'Run its join command on the cluster');
}

function failed(
  { reason, message, remedy }: NonNullable<ProbeReport['failure']>,
  { status }: Cluster,
): Readiness {
  if (status.connection?.mode !== 'registered') return notReady(reason, `${message}. ${remedy}`);
  return notReady(
    reason,
    reason === 'Unreachable'
      ? `It does not answer through its connector. If the cluster runs, read the log of the pod in its namespace ${CONNECTOR}`
      : `${message}. Register it again`,
  );
}

function judgeProbe(cluster: Cluster, report: Report<ProbeReport>, versions: VersionRange): Result {
  const { isAnswered, output, error } = report;
  if (error) return notReady('Failed', error);
  if (output?.failure && isAnswered) return failed(output.failure, cluster);
  const { version = cluster.status.version, facts, unread } = output ?? {};
  const isKnownWell = cluster.status.nodes && (output?.version ?? !outageOf(cluster));
  if (!version || !(facts ?? isKnownWell))
    return notReady('Connecting', unread ?? 'Reading its nodes');

  const { standing, message } = judgeVersion(version, versions);
  const connected = standing === 'tested' ? 'Connected' : `Connected, but ${message}`;
  // What was last known of its network then stands.
  const caveat = facts && unread ? `. Its CNI's settings cannot be read: ${unread}` : '';
  return { ...ready(connected + caveat), status: facts };
}

/** That a cluster does not answer matters more than what is being done to it, unless that restarts it. */
function stateOfWorkload({ status }: Cluster, probed: Result, made: Result): Result {
  if (made.reason === 'Upgrading' && probed.reason === 'Unreachable')
    return { ...made, message: `${made.message}. Its API server does not answer meanwhile` };
  return !status.identity || (probed.ready && !made.ready) ? made : probed;
}

/** A cluster that does not answer keeps the status that it last had. */
export async function reconcileCluster(
  parts: WorkloadParts,
  tasks: ClusterTasks,
  cluster: Cluster,
  context: ReconcileContext,
): Promise<Result> {
  const { config } = parts;
  const { metadata, spec, status } = cluster;
  const { tokenIssuedAt } = status;
  const order = { tokenIssuedAt, server: status.connection?.server };
  const result: Result = status.identity
    ? judgeProbe(cluster, context.ask(metadata.name, tasks.probe, order), config.versions)
    : awaitingJoin(cluster);
  const known = { ...cluster, status: { ...status, ...result.status } };
  const made =
    spec.role === 'workload'
      ? await reconcileWorkload(parts, tasks.onboard, known, context)
      : undefined;

  const now = Date.now();
  const rotateAt = Date.parse(tokenIssuedAt ?? '') + config.tokenRotationMs;
  const warnAt = Date.parse(known.status.certificateExpiresAt ?? '') - config.expiryWarningMs + 1;
  const rotationProblem =
    result.ready && now >= rotateAt
      ? context.ask(metadata.name, tasks.rotate, { issuedAt: tokenIssuedAt }).error
      : undefined;
  const findings = { ...result, ...result.status, rotationProblem };
  const waits = [
    rotateAt - now,
    warnAt - now,
    result.ready ? 0 : RECHECK_MS,
    made?.requeueAfterMs ?? 0,
  ];
  return {
    ...(made ? stateOfWorkload(cluster, result, made) : result),
    status: { ...result.status, ...made?.status, capabilities: capabilitiesOf(spec, config) },
    notices: [...clusterNotices(cluster, findings, { ...config, now }), ...(made?.notices ?? [])],
    requeueAfterMs: min(waits.filter(ms => ms > 0)),
  };
}
