import {
  clusterKind,
  ExtensionInstall,
  extensionInstallKind,
  isGivenUp,
} from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient, messageOf } from '@atoll/kube';
import { sumBy } from 'lodash';
import { ExtensionParts } from '../ExtensionParts';
import { withoutSecrets } from '../../values/withSecrets';
import { HelmRuns } from './HelmRuns';
import { judgeChange } from './judgeChange';
import { judgeHandRun } from './judgeHandRun';
import { DOWN_NODES_MS, readRollout } from './readRollout';
import { isDeployed, RELEASE_SECRETS, revisionsOf } from './releaseRecords';
import { readStored } from './storedRelease';
import { WantedRelease } from './wantedRelease';
import { progressOf, rolloutProblem, Workload, WORKLOAD_TYPES, workloadsIn } from './workloads';

const RETRY_MS = 30_000;
/** Pods are not watched, so their reasons are read again after this long. */
const REASON_MS = 10_000;
const HELM_OBJECTS = { labelSelector: 'app.kubernetes.io/managed-by=Helm' };

export type InstallResult = ReconcileResult<ExtensionInstall['status']>;

/** The time without an answer is not counted against a change. */
const connecting = ({ spec, status: { attempt } }: ExtensionInstall, error?: string) => ({
  ...notReady('Connecting', error ?? `Reading ${spec.cluster}`),
  status: error && attempt ? { attempt: { ...attempt, progress: undefined } } : {},
});

/** Keeps a Helm release in line with its `ExtensionInstall`. Helm runs only when they differ. */
export class ReleaseKeeper {
  /** A failed run changes the release's record, which would start the next run at once. */
  readonly #failures = new Map<string, { digest: string; retryAt: number; message: string }>();

  constructor(private readonly parts: ExtensionParts) {}

  async keep(
    install: ExtensionInstall,
    wanted: WantedRelease,
    context: ReconcileContext,
  ): Promise<InstallResult> {
    const { cluster, namespace } = install.spec;
    const { release: known, lastGood, attempt } = install.status;
    const { chart, digest } = wanted;
    const secrets = await context.observe(cluster, builtinTypes.secret, RELEASE_SECRETS);
    if (secrets.error ?? !secrets.synced) return connecting(install, secrets.error);

    const client = await context.client(cluster);
    const [latest] = revisionsOf(install, secrets.items());
    const leftAlone = judgeHandRun(install, latest, digest, Date.now());
    if (leftAlone) return leftAlone;
    if (attempt?.digest === digest && attempt.failure)
      return this.#rollBack(install, attempt, client);
    if (!latest || !isDeployed(latest, digest)) return this.#deploy(install, wanted, context);

    const workloads =
      known?.revision === latest.revision && known.digest === digest
        ? known.workloads
        : workloadsIn((await readStored(latest, client)).manifest ?? '', namespace);
    const isProven = lastGood?.digest === digest && known?.revision === latest.revision;
    const lives = [];
    for (const name of workloads) {
      const type = WORKLOAD_TYPES[name.kind];
      const observed = await context.observe<Workload>(cluster, type, HELM_OBJECTS);
      if (observed.error ?? !observed.synced) return connecting(install, observed.error);
      const watched = observed.get(name);
      // A watch that lags would show the workloads from before the change, ready.
      const live = isProven && watched ? watched : await client.get<Workload>(type, name);
      if (!live) return this.#deploy(install, wanted, context, { repair: true });
      lives.push(live);
    }

    const release = { revision: latest.revision, chartVersion: chart.version, digest, workloads };
    const problem = await this.#describe(lives, wanted, client);
    if (!problem) {
      const status = {
        release,
        lastGood: { digest, chartVersion: chart.version },
        attempt: undefined,
        handRevision: undefined,
        overruledRevision: undefined,
      };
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
        ? 1
        : Math.min(judged.remainingMs ?? Infinity, REASON_MS),
    };
  }

  async uninstall(install: ExtensionInstall, context: ReconcileContext): Promise<void> {
    const { metadata, spec } = install;
    this.#failures.delete(metadata.uid);
    const cluster = await context.resources.get(clusterKind, { name: spec.cluster });
    if (metadata.deletionMode === 'release' || spec.managedElsewhere) return;
    if (!cluster?.status.identity || isGivenUp(cluster)) return;
    const client = await context.client(spec.cluster);
    const runs = new HelmRuns(this.parts, install, client);
    const [latest] = await runs.revisions();
    if (!latest?.isOwn) return;
    // Hooks get one try, and only where a pod can run: a chart must not be able to stay for good.
    const hooks = cluster.status.nodes?.ready !== 0 && latest.status !== 'uninstalling';
    await client.beforeWrite?.(`helm uninstall ${spec.extension}`);
    await runs.uninstall(latest, { hooks });
  }

  async #describe(workloads: Workload[], { values }: WantedRelease, client: KubeClient) {
    const problems = workloads.map(async workload => {
      const { problem, reason } = await readRollout(workload, client);
      return reason
        ? `${problem} (${await withoutSecrets(this.parts.secrets, values, reason)})`
        : problem;
    });
    return (await Promise.all(problems)).filter(Boolean).join('; ');
  }

  async #deploy(
    install: ExtensionInstall,
    wanted: WantedRelease,
    context: ReconcileContext,
    { repair = false } = {},
  ): Promise<InstallResult> {
    const { metadata, spec, status } = install;
    const { chart, digest } = wanted;
    const failure = this.#failures.get(metadata.uid);
    if (failure?.digest === digest && failure.retryAt > Date.now()) {
      return {
        ...notReady('HelmFailed', failure.message),
        requeueAfterMs: failure.retryAt - Date.now(),
      };
    }

    const client = await context.client(spec.cluster);
    const runs = new HelmRuns(this.parts, install, client);
    const [latest] = await runs.revisions();
    const leftAlone = judgeHandRun(install, latest, digest, Date.now());
    if (leftAlone) return leftAlone;
    if (latest && !latest.isOwn) {
      return notReady(
        'ForeignRelease',
        `${spec.cluster} has a release ${spec.extension} in ${spec.namespace} that Atoll did not install. Uninstall that first, or set managedElsewhere`,
      );
    }
    await client.beforeWrite?.(`helm upgrade ${spec.extension} to ${chart.version}`);
    try {
      if (repair || !isDeployed(latest, digest)) {
        // A cluster that falls silent from here on may do so because of the change.
        const attempt = { digest, since: new Date().toISOString() };
        if (status.lastGood && status.lastGood.digest !== digest)
          await context.resources.patchStatus(extensionInstallKind, metadata, { attempt });
        await runs.upgrade(wanted);
      }
      this.#failures.delete(metadata.uid);
      return notReady('Starting', `Helm has installed ${chart.name} ${chart.version}`);
    } catch (error) {
      const message = messageOf(error);
      // Without a failed revision, Helm changed nothing, and the cause may pass.
      const [after] = await runs.revisions();
      const isFinal = after?.digest === digest && after.status === 'failed';
      const attempt =
        isFinal && judgeChange(install, { digest, problem: message, isFinal }, Date.now()).attempt;
      if (attempt) {
        await context.resources.patchStatus(extensionInstallKind, metadata, { attempt });
        return this.#rollBack(install, attempt, client);
      }
      this.#failures.set(metadata.uid, { digest, message, retryAt: Date.now() + RETRY_MS });
      return { ...notReady('HelmFailed', message), requeueAfterMs: RETRY_MS };
    }
  }

  /** The failure is stored first, so a restart goes on with this and does not try the change again. */
  async #rollBack(
    install: ExtensionInstall,
    { failure }: { failure?: string },
    client: KubeClient,
  ): Promise<InstallResult> {
    const { metadata, spec, status } = install;
    const { digest = '', chartVersion = '' } = status.lastGood ?? {};
    const runs = new HelmRuns(this.parts, install, client);
    const revisions = await runs.revisions();
    const [latest] = revisions;
    const good = revisions.find(
      each =>
        each.digest === digest && !each.isByHand && /^(deployed|superseded)$/.test(each.status),
    );
    const advice = `Change the spec, or run "atollctl retry ${metadata.name}"`;
    const blocked = this.#failures.get(metadata.uid);
    const stuck = (cause: string) => ({
      ...notReady('RolledBack', `${failure}. Rolling back failed: ${cause}. ${advice}`),
      requeueAfterMs: RETRY_MS,
    });
    if (!latest || !good) return stuck('Helm no longer has the last good revision');
    if (blocked?.digest === digest && blocked.retryAt > Date.now()) return stuck(blocked.message);

    if (!isDeployed(latest, digest)) {
      await client.beforeWrite?.(`helm rollback ${spec.extension}`);
      try {
        await runs.rollBack(good);
      } catch {
        // Helm's words may quote the earlier secret values, which the hub may no longer have.
        const message = `see "helm history ${spec.extension} --namespace ${spec.namespace}"`;
        this.#failures.set(metadata.uid, { digest, message, retryAt: Date.now() + RETRY_MS });
        return stuck(message);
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
