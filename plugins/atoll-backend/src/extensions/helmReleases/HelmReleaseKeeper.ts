import { notReady, ready, TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { sumBy } from 'lodash';
import { HelmRuns } from './HelmRuns';
import { judgeChange } from './judgeChange';
import { judgeHandRun } from './judgeHandRun';
import { DOWN_NODES_MS } from './readRollout';
import { OrderedInstall, HelmReleaseStep, Setback, stateIn } from './HelmReleaseOrder';
import { isDeployed, HelmReleaseRecord } from './helmReleaseRecords';
import { WantedHelmRelease } from './wantedHelmRelease';
import { progressOf, rolloutProblem, Workload, WorkloadName } from './workloads';

const RETRY_MS = 30_000;

/** Pods are not watched, so their reasons are read again after this long. */
const REASON_MS = 10_000;

/** All that keeping a release does on its cluster. */
export interface HelmReleaseSite
  extends
    Pick<HelmRuns, 'revisions' | 'upgrade' | 'rollBack'>,
    Pick<TaskContext, 'permit' | 'signal'> {
  /** As a watch has it, which may be behind Helm's last run. */
  watchedRevision(): Promise<HelmReleaseRecord | undefined>;
  workloadsOf(revision: HelmReleaseRecord): Promise<WorkloadName[]>;
  workload(name: WorkloadName, options: { mayBeOld: boolean }): Promise<Workload | undefined>;
  /** What they wait for, or an empty text. */
  describe(workloads: Workload[]): Promise<string>;
}

/**
 * Takes one step towards the release that an install asks for. Helm runs only when they differ.
 * What must be stored before Helm runs ends the step, and the next one goes on from it.
 */
export class HelmReleaseKeeper {
  constructor(
    private readonly install: OrderedInstall,
    private readonly wanted: WantedHelmRelease,
    private readonly site: HelmReleaseSite,
    private readonly setback?: Setback,
  ) {}

  async step(): Promise<HelmReleaseStep> {
    const { install, site } = this;
    const { release: known, lastGood, attempt } = install.status;
    const { chart, digest } = this.wanted;
    const latest = await site.watchedRevision();
    const leftAlone = judgeHandRun(install, latest, digest, Date.now());
    if (leftAlone) return leftAlone;
    if (attempt?.digest === digest && attempt.failure) return this.#rollBack(attempt.failure);
    if (!latest || !isDeployed(latest, digest)) return this.#deploy();

    const isKnown = known?.revision === latest.revision;
    const workloads =
      isKnown && known.digest === digest ? known.workloads : await site.workloadsOf(latest);
    const lives = [];
    for (const name of workloads) {
      // A watch that lags would show the workloads from before the change, ready.
      const live = await site.workload(name, { mayBeOld: isKnown && lastGood?.digest === digest });
      if (!live) return this.#deploy({ repair: true });
      lives.push(live);
    }

    const release = { revision: latest.revision, chartVersion: chart.version, digest, workloads };
    const problem = await site.describe(lives);
    if (!problem) {
      const status = stateIn({ release, lastGood: { digest, chartVersion: chart.version } });
      const requeueAfterMs = lives.some(each => rolloutProblem(each)) ? DOWN_NODES_MS : undefined;
      return { ...ready(`${chart.name} ${chart.version}`), status, requeueAfterMs };
    }
    const judged = judgeChange(
      install,
      { digest, problem, progress: sumBy(lives, progressOf) },
      Date.now(),
    );
    return {
      ...notReady('Starting', problem),
      status: { release, attempt: judged.attempt },
      requeueAfterMs: judged.attempt?.failure
        ? 0
        : Math.min(judged.remainingMs ?? Infinity, REASON_MS),
    };
  }

  async #deploy({ repair = false } = {}): Promise<HelmReleaseStep> {
    const { install, wanted, site, setback } = this;
    const { spec, status } = install;
    const { chart, digest } = wanted;
    if (setback?.digest === digest && setback.retryAt > Date.now())
      return {
        ...notReady('HelmFailed', setback.message),
        requeueAfterMs: setback.retryAt - Date.now(),
      };

    const [latest] = await site.revisions();
    const leftAlone = judgeHandRun(install, latest, digest, Date.now());
    if (leftAlone) return leftAlone;
    if (latest && !latest.isOwn) {
      return notReady(
        'ForeignRelease',
        `${spec.cluster} has a release ${spec.extension} in ${spec.namespace} that Atoll did not install. Uninstall that first, or set managedElsewhere`,
      );
    }
    const installed = {
      ...notReady('Starting', `Helm has installed ${chart.name} ${chart.version}`),
      setback: undefined,
    };
    if (!repair && isDeployed(latest, digest)) return installed;

    await site.permit(`helm upgrade ${spec.extension} to ${chart.version}`);
    // A cluster that falls silent from here on may do so because of the change.
    if (status.lastGood && status.lastGood.digest !== digest && status.attempt?.digest !== digest) {
      const attempt = { digest, since: new Date().toISOString() };
      return {
        ...notReady('Progressing', `Helm is installing ${chart.name} ${chart.version}`),
        status: { attempt },
        requeueAfterMs: 0,
      };
    }
    try {
      await site.upgrade(wanted);
      return installed;
    } catch (error) {
      // A run that the hub itself has ended is no failure of the change.
      site.signal.throwIfAborted();
      const message = messageOf(error);
      // Without a failed revision, Helm changed nothing, and the cause may pass.
      const [after] = await site.revisions();
      const isFinal = after?.digest === digest && after.status === 'failed';
      const attempt =
        isFinal && judgeChange(install, { digest, problem: message, isFinal }, Date.now()).attempt;
      if (attempt)
        return {
          ...notReady('Progressing', `${message}. Rolling back`),
          status: { attempt },
          requeueAfterMs: 0,
        };
      return {
        ...notReady('HelmFailed', message),
        setback: { digest, message, retryAt: Date.now() + RETRY_MS },
        requeueAfterMs: RETRY_MS,
      };
    }
  }

  async #rollBack(failure: string): Promise<HelmReleaseStep> {
    const { site, setback } = this;
    const { metadata, spec, status } = this.install;
    const { digest = '', chartVersion = '' } = status.lastGood ?? {};
    const revisions = await site.revisions();
    const [latest] = revisions;
    const good = revisions.find(
      each =>
        each.digest === digest && !each.isByHand && /^(deployed|superseded)$/.test(each.status),
    );
    const advice = `Change the spec, or run "atollctl retry ${metadata.name}"`;
    const stuck = (cause: string) => ({
      ...notReady('RolledBack', `${failure}. Rolling back failed: ${cause}. ${advice}`),
      requeueAfterMs: RETRY_MS,
    });
    if (!latest || !good) return stuck('Helm no longer has the last good revision');
    if (setback?.digest === digest && setback.retryAt > Date.now()) return stuck(setback.message);

    if (!isDeployed(latest, digest)) {
      await site.permit(`helm rollback ${spec.extension}`);
      try {
        await site.rollBack(good);
      } catch {
        site.signal.throwIfAborted();
        // Helm's words may quote the earlier secret values, which the hub may no longer have.
        const message = `see "helm history ${spec.extension} --namespace ${spec.namespace}"`;
        return { ...stuck(message), setback: { digest, message, retryAt: Date.now() + RETRY_MS } };
      }
    }
    const release = status.release && { ...status.release, chartVersion, digest, revision: 0 };
    return {
      ...notReady(
        'RolledBack',
        `${failure}. Rolled back to its last good release, of ${chartVersion}. ${advice}`,
      ),
      status: { release },
    };
  }
}
