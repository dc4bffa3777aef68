import { TaskContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient, messageOf } from '@atoll/kube';
import { readVersion } from '@atoll/onboarding';
import { withSecrets } from '../../values/withSecrets';
import { ExtensionParts } from '../ExtensionParts';
import { HelmRelease } from '../Helm';
import { applyCrds } from './applyCrds';
import { keepThroughChange, keepThroughUninstall } from './keepData';
import { admitNodeAgents, provideNamespace } from './chartNamespace';
import { OrderedInstall } from './HelmReleaseOrder';
import {
  isStuck,
  HELM_RELEASE_SECRETS,
  helmReleaseLabels,
  HelmReleaseRecord,
  revisionsOf,
  ROLLED_BACK_AS,
} from './helmReleaseRecords';
import { readStored, StoredHelmRelease } from './storedHelmRelease';
import { WantedHelmRelease } from './wantedHelmRelease';

const PROBE_MS = 15_000;
const MAX_MISSED_PROBES = 4;

/** A hook may run for long, so only the cluster's silence tells that Helm hangs. */
async function whileReachable(client: KubeClient, run: (signal: AbortSignal) => Promise<void>) {
  const silent = new AbortController();
  let missed = 0;
  const timer = setInterval(() => {
    readVersion(client).then(
      () => (missed = 0),
      (error: unknown) => ++missed >= MAX_MISSED_PROBES && silent.abort(error),
    );
  }, PROBE_MS);
  await run(silent.signal).finally(() => clearInterval(timer));
}

/** Runs Helm on one release, with all that must come before and after it. */
export class HelmRuns {
  constructor(
    private readonly parts: ExtensionParts,
    private readonly install: OrderedInstall,
    private readonly client: KubeClient,
    private readonly context: Pick<TaskContext, 'permit' | 'signal'>,
  ) {}

  /** From the cluster itself, since a watch may still be behind Helm's last run. */
  async revisions(): Promise<HelmReleaseRecord[]> {
    const selection = { ...HELM_RELEASE_SECRETS, namespace: this.install.spec.namespace };
    return revisionsOf(
      this.install,
      (await this.client.list(builtinTypes.secret, selection)).items,
    );
  }

  async upgrade({ chart, values, digest, kubernetes }: WantedHelmRelease): Promise<void> {
    const { parts, install, client } = this;
    const { extension: name, namespace } = install.spec;
    await provideNamespace(install, client);
    await withSecrets(parts.secrets, values, async all => {
      const crds = await parts.helm.crds({ name, namespace, kubernetes }, chart.archive, all);
      await applyCrds(crds, install, client);
      const attempt = async (mayUseServer: boolean) => {
        const { revision, stored } = await this.#prepare();
        const labels = helmReleaseLabels(install, digest, revision);
        const serverSide = mayUseServer && stored?.apply_method !== 'csa';
        await this.#run(release =>
          parts.helm.upgrade({ ...release, serverSide }, chart.archive, all, labels),
        );
      };
      await attempt(true)
        // Helm 3 took a list with two entries of one name, and server-side apply does not.
        .catch((error: unknown) => {
          if (messageOf(error).includes('duplicate entries for key')) return attempt(false);
          throw error;
        })
        .finally(async () => {
          this.context.signal.throwIfAborted();
          const [latest] = await this.revisions();
          if (latest) await admitNodeAgents(install, await readStored(latest, client), client);
        });
    });
  }

  async rollBack(good: HelmReleaseRecord): Promise<void> {
    const { revision } = await this.#prepare();
    const serverSide = (await readStored(good, this.client)).apply_method !== 'csa';
    // The new revision gets this one's labels.
    await this.client.mergePatch(good.secret, {
      metadata: { labels: { [ROLLED_BACK_AS]: `${revision}` } },
    });
    await this.#run(release => this.parts.helm.rollback({ ...release, serverSide }, good.revision));
  }

  async uninstall(latest: HelmReleaseRecord, { hooks }: { hooks: boolean }): Promise<void> {
    const { metadata, spec } = this.install;
    if (!metadata.deletionCascades) await keepThroughUninstall(latest, spec.namespace, this.client);
    await this.#run(release => this.parts.helm.uninstall(release, { hooks }));
  }

  /** Clears Helm's way and guards the release's data. It gives the number of the next revision. */
  async #prepare(): Promise<{ revision: number; stored?: StoredHelmRelease }> {
    const all = await this.revisions();
    const { namespace } = this.install.spec;
    const live = all.find(each => each.status === 'deployed');
    for (const each of new Set([all[0], live])) {
      if (each)
        await keepThroughChange(await readStored(each, this.client), namespace, this.client);
    }
    // After a failed install Helm would upgrade, and so skip the install's hooks.
    const hasWorked = all.some(each => /^(deployed|superseded|uninstalled)$/.test(each.status));
    const dropped = all.filter((each, index) => !hasWorked || (index === 0 && isStuck(each)));
    for (const { secret } of dropped) await this.client.delete(secret);
    const latest = all.find(each => !dropped.includes(each));
    return {
      revision: (latest?.revision ?? 0) + 1,
      stored: latest && (await readStored(latest, this.client)),
    };
  }

  async #run(work: (release: HelmRelease) => Promise<void>): Promise<void> {
    const { extension: name, namespace, rollBackAfterSeconds: hookSeconds } = this.install.spec;
    const { connection } = this.client;
    // What comes before Helm may have taken long.
    await this.context.permit(`helm on ${name}`);
    const probe = new KubeClient(connection);
    await whileReachable(probe, silent => {
      const signal = AbortSignal.any([silent, this.context.signal]);
      return work({ connection, namespace, name, hookSeconds, signal });
    }).finally(() => probe.close());
  }
}
