import { clusterKind, ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import {
  notReady,
  ready,
  ReconcileContext,
  ReconcileResult,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, DaemonSet, Deployment, hashOf, KubeClient, messageOf } from '@atoll/kube';
import { Chart, ChartCatalog } from './ChartCatalog';
import { Helm } from './Helm';
import {
  isDeployed,
  isStuck,
  latestRelease,
  RELEASE_SECRETS,
  releaseLabels,
} from './releaseRecords';
import { rolloutProblem, WORKLOAD_TYPES, workloadsIn } from './workloads';

const RETRY_MS = 30_000;
const HELM_OBJECTS = { labelSelector: 'app.kubernetes.io/managed-by=Helm' };

type Result = ReconcileResult<ExtensionInstall['status']>;

const releaseOf = ({ spec }: ExtensionInstall, { connection }: KubeClient) => ({
  connection,
  namespace: spec.namespace,
  name: spec.extension,
});

/** Keeps a Helm release in line with its `ExtensionInstall`. Helm runs only when they differ. */
export class ReleaseKeeper {
  /** A failed run changes the release's record, which would start the next run at once. */
  readonly #failures = new Map<string, { digest: string; retryAt: number; message: string }>();

  constructor(
    private readonly helm: Helm,
    private readonly charts: ChartCatalog,
  ) {}

  async reconcile(install: ExtensionInstall, context: ReconcileContext): Promise<Result> {
    const { cluster, extension, namespace, values } = install.spec;
    const chart = this.charts.find(extension);
    if (!chart)
      return notReady('UnknownExtension', `This hub no longer has the chart ${extension}`);

    const secrets = await context.observe(cluster, builtinTypes.secret, RELEASE_SECRETS);
    const observed = {
      Deployment: await context.observe(cluster, WORKLOAD_TYPES.Deployment, HELM_OBJECTS),
      DaemonSet: await context.observe(cluster, WORKLOAD_TYPES.DaemonSet, HELM_OBJECTS),
    };
    const unknown = [secrets, ...Object.values(observed)].find(each => each.error ?? !each.synced);
    if (unknown) return notReady('Connecting', unknown.error ?? `Reading ${cluster}`);

    const client = await context.client(cluster);
    const digest = hashOf([chart.digest, values], 32);
    const latest = latestRelease(install, secrets.items());
    if (!latest || !isDeployed(latest, digest)) return this.#deploy(install, client, chart, digest);

    const known = install.status.release;
    const workloads =
      known?.revision === latest.revision && known.digest === digest
        ? known.workloads
        : workloadsIn(await this.helm.manifest(releaseOf(install, client)), namespace);
    const problems = [];
    for (const name of workloads) {
      const live =
        observed[name.kind].get(name) ??
        (await client.get<Deployment | DaemonSet>(WORKLOAD_TYPES[name.kind], name));
      if (!live) return this.#deploy(install, client, chart, digest, { repair: true });
      problems.push(rolloutProblem(live) ?? []);
    }
    const waitingFor = problems.flat().join('; ');
    return {
      ...(waitingFor ? notReady('Starting', waitingFor) : ready(`${chart.name} ${chart.version}`)),
      status: {
        release: { revision: latest.revision, chartVersion: chart.version, digest, workloads },
      },
    };
  }

  async uninstall(install: ExtensionInstall, context: ReconcileContext): Promise<void> {
    this.#failures.delete(install.metadata.uid);
    const cluster = await context.resources.get(clusterKind, { name: install.spec.cluster });
    if (install.metadata.deletionMode === 'release' || !cluster || cluster.status.leftBehind)
      return;
    const client = await context.client(install.spec.cluster);
    const latest = await this.#readLatest(install, client);
    if (!latest?.isOwn) return;
    // Hooks get one try, and only where a pod can run: a chart must not be able to stay for good.
    const hooks = cluster.status.nodes?.ready !== 0 && latest.status !== 'uninstalling';
    await this.helm.uninstall(releaseOf(install, client), { hooks });
  }

  async #deploy(
    install: ExtensionInstall,
    client: KubeClient,
    chart: Chart,
    digest: string,
    { repair = false } = {},
  ): Promise<Result> {
    const { metadata, spec } = install;
    const failure = this.#failures.get(metadata.uid);
    if (failure?.digest === digest && failure.retryAt > Date.now()) {
      const requeueAfterMs = failure.retryAt - Date.now();
      return { ...notReady('HelmFailed', failure.message), requeueAfterMs };
    }

    // The watch may still be behind Helm's last run.
    const latest = await this.#readLatest(install, client);
    if (latest && !latest.isOwn) {
      return notReady(
        'ForeignRelease',
        `${spec.cluster} has a release ${spec.extension} in ${spec.namespace} that Atoll did not install for this. Uninstall that first`,
      );
    }
    try {
      if (latest && isStuck(latest)) await client.delete(latest.secret);
      if (repair || !isDeployed(latest, digest)) {
        const labels = releaseLabels(install, digest);
        await this.helm.upgrade(releaseOf(install, client), chart.directory, spec.values, labels);
      }
      this.#failures.delete(metadata.uid);
      return notReady('Starting', `Helm has installed ${chart.name} ${chart.version}`);
    } catch (error) {
      const message = messageOf(error);
      this.#failures.set(metadata.uid, { digest, message, retryAt: Date.now() + RETRY_MS });
      return { ...notReady('HelmFailed', message), requeueAfterMs: RETRY_MS };
    }
  }

  async #readLatest(install: ExtensionInstall, client: KubeClient) {
    const selection = { ...RELEASE_SECRETS, namespace: install.spec.namespace };
    return latestRelease(install, (await client.list(builtinTypes.secret, selection)).items);
  }
}
