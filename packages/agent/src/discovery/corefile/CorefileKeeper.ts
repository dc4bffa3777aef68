import { isIP } from 'node:net';
import { builtinTypes, ConfigMap, KubeClient, pausedForMs, Service, WatchCache } from '@atoll/kube';
import { Agent, ClusterContext } from '../../runtime/Agent';
import { Outcome, Routine } from '../../runtime/Routine';
import { wireCorefile } from './wireCorefile';

export const COREDNS_CONFIG_MAP = { namespace: 'kube-system', name: 'coredns' };
const DNS_SERVICE = 'atoll-dns';

/** Changes the Corefile alone, and fails if someone else wrote the ConfigMap meanwhile. */
export async function editCorefile(
  client: KubeClient,
  live: ConfigMap,
  edit: (corefile: string) => string,
): Promise<void> {
  const before = live.data?.Corefile ?? '';
  const Corefile = edit(before);
  if (Corefile === before) return;
  const { resourceVersion } = live.metadata;
  await client.mergePatch(live, { metadata: { resourceVersion }, data: { Corefile } });
}

/** Keeps the cluster's CoreDNS sending `clusterset.local` to Atoll's DNS. */
export class CorefileKeeper implements Agent {
  readonly #configMaps: WatchCache<ConfigMap>;
  readonly #routine: Routine;

  constructor(
    private readonly context: ClusterContext,
    private readonly services: WatchCache<Service>,
  ) {
    this.#routine = new Routine('Corefile', context.log, () => this.#sync());
    this.#configMaps = new WatchCache(context.local, builtinTypes.configMap, {
      namespace: COREDNS_CONFIG_MAP.namespace,
      fieldSelector: `metadata.name=${COREDNS_CONFIG_MAP.name}`,
    }).onChange(this.#routine.wake);
    services.onObject(({ metadata }) => metadata.name === DNS_SERVICE && this.#routine.wake());
  }

  problem(): string | undefined {
    return this.#configMaps.failure?.message ?? this.#routine.problem;
  }

  async stop(): Promise<void> {
    this.#configMaps.stop();
    await this.#routine.stop();
  }

  async #sync(): Promise<Outcome | void> {
    const { local, namespace } = this.context;
    const live = this.#configMaps.get(COREDNS_CONFIG_MAP);
    if (!live?.data?.Corefile) return { waitingFor: 'a Corefile in kube-system/coredns' };
    const address = this.services.get({ namespace, name: DNS_SERVICE })?.spec?.clusterIP;
    if (!address || !isIP(address)) return { waitingFor: `the Service ${DNS_SERVICE}` };

    const pausedMs = pausedForMs(live);
    if (pausedMs) return { requeueAfterMs: pausedMs };
    await editCorefile(local, live, corefile => wireCorefile(corefile, address));
  }
}
