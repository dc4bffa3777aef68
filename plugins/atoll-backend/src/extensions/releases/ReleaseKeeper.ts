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
import { ExtensionParts } from '../ExtensionParts';
import { withSecrets } from '../values/withSecrets';
import { judgeChange } from './judgeChange';
import { isDeployed, isStuck, RELEASE_SECRETS, releaseLabels, revisionsOf } from './releaseRecords';
import { WantedRelease } from './wantedRelease';
import { rolloutProblem, Workload, WORKLOAD_TYPES, workloadsIn } from './workloads';

const RETRY_MS = 30_000;
const HELM_OBJECTS = { labelSelector: 'app.kubernetes.io/managed-by=Helm' };

export type InstallResult = ReconcileResult<ExtensionInstall['status']>;

const releaseOf = ({ spec }: ExtensionInstall, { connection }: KubeClient) => ({
  connection,
  namespace: spec.namespace,
  name: spec.extension,
});

/** From the cluster itself, since the watch may still be behind Helm's last run. */
async function readRevisions(install: ExtensionInstall, client: KubeClient) {
  const selection = { ...RELEASE_SECRETS, namespace: install.spec.namespace };
  return revisionsOf(install, (await client.list(builtinTypes.secret, selection)).items);
}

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
    if (secrets.error ?? !secrets.synced)
      return notReady('Connecting', secrets.error ?? `Reading ${cluster}`);

    const client = await context.client(cluster);
    const [latest] = revisionsOf(install, secrets.items());
    if (attempt?.digest === digest && attempt.failure)
      return this.#rollBack(install, attempt, client);
    if (!latest || !isDeployed(latest, digest)) return this.#deploy(install, wanted, context);

    const workloads =
      known?.revision === latest.revision && known.digest === digest
        ? known.workloads
        : workloadsIn(await this.parts.helm.manifest(releaseOf(install, client)), namespace);
    const isProven = lastGood?.digest === digest && known?.revision === latest.revision;
    const problems = [];
    for (const name of workloads) {
      const type = WORKLOAD_TYPES[name.kind];
      const observed = await context.observe<Workload>(cluster, type, HELM_OBJECTS);
      if (observed.error ?? !observed.synced)
        return notReady('Connecting', observed.error ?? `Reading ${cluster}`);
      const watched = observed.get(name);
      // A watch that lags would show the workloads from before the change, ready.
      const live = isProven && watched ? watched : await client.get<Workload>(type, name);
      if (!live) return this.#deploy(install, wanted, context, { repair: true });
      problems.push(rolloutProblem(live) ?? []);
    }

    const release = { revision: latest.revision, chartVersion: chart.version, digest, workloads };
    const problem = problems.flat().join('; ');
    if (!problem) {
      const status = {
        release,
        lastGood: { digest, chartVersion: chart.version },
        attempt: undefined,
      };
      return { ...ready(`${chart.name} ${chart.version}`), status };
    }
    const judged = judgeChange(install, { digest, problem }, Date.now());
    return {
      ...notReady('Starting', problem),
      status: { release, attempt: judged.attempt },
      requeueAfterMs: judged.attempt?.failure ? 1 : judged.remainingMs,
    };
  }

  async uninstall(install: ExtensionInstall, context: ReconcileContext): Promise<void> {
    const { metadata, spec } = install;
    this.#failures.delete(metadata.uid);
    const cluster = await context.resources.get(clusterKind, { name: spec.cluster });
    if (metadata.deletionMode === 'release' || spec.managedElsewhere) return;
    if (!cluster?.status.identity || isGivenUp(cluster)) return;
    const client = await context.client(spec.cluster);
    const [latest] = await readRevisions(install, client);
    if (!latest?.isOwn) return;
    // Hooks get one try, and only where a pod can run: a chart must not be able to stay for good.
    const hooks = cluster.status.nodes?.ready !== 0 && latest.status !== 'uninstalling';
    await client.beforeWrite?.(`helm uninstall ${spec.extension}`);
    await this.parts.helm.uninstall(releaseOf(install, client), { hooks });
  }

  async #deploy(
    install: ExtensionInstall,
    { chart, values, digest }: WantedRelease,
    context: ReconcileContext,
    { repair = false } = {},
  ): Promise<InstallResult> {
    const { metadata, spec } = install;
    const failure = this.#failures.get(metadata.uid);
    if (failure?.digest === digest && failure.retryAt > Date.now()) {
      return {
        ...notReady('HelmFailed', failure.message),
        requeueAfterMs: failure.retryAt - Date.now(),
      };
    }

    const client = await context.client(spec.cluster);
    const [latest] = await readRevisions(install, client);
    if (latest && !latest.isOwn) {
      return notReady(
        'ForeignRelease',
        `${spec.cluster} has a release ${spec.extension} in ${spec.namespace} that Atoll did not install. Uninstall that first, or set managedElsewhere`,
      );
    }
    await client.beforeWrite?.(`helm upgrade ${spec.extension} to ${chart.version}`);
    try {
      if (latest && isStuck(latest)) await client.delete(latest.secret);
      if (repair || !isDeployed(latest, digest)) {
        await withSecrets(this.parts.secrets, values, all =>
          this.parts.helm.upgrade(
            releaseOf(install, client),
            chart.archive,
            all,
            releaseLabels(install, digest),
          ),
        );
      }
      this.#failures.delete(metadata.uid);
      return notReady('Starting', `Helm has installed ${chart.name} ${chart.version}`);
    } catch (error) {
      const message = messageOf(error);
      // Without a failed revision, Helm changed nothing, and the cause may pass.
      const [after] = await readRevisions(install, client);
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
    const revisions = await readRevisions(install, client);
    const [latest] = revisions;
    const good = revisions.find(
      each => each.digest === digest && /^(deployed|superseded)$/.test(each.status),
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
        if (isStuck(latest)) await client.delete(latest.secret);
        await this.parts.helm.rollback(releaseOf(install, client), good.revision);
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
