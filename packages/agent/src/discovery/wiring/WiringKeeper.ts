import { isIP } from 'node:net';
import { ReportSpec } from '@atoll/broker';
import { builtinTypes, messageOf, pausedForMs, Service, WatchCache } from '@atoll/kube';
import { ClusterContext } from '../../runtime/Agent';
import { CacheGroup } from '../../runtime/CacheGroup';
import { Outcome, Routine } from '../../runtime/Routine';
import { applyWiringEdit, DNS_NAMESPACE, DNS_SERVICE } from './applyWiringEdit';
import { DNS_CONFIG_MAPS, DnsConfig, planWiring, Wiring } from './planWiring';

const RECHECK_MS = { working: 10_000, broken: 1_000 };

export interface WiringOptions {
  wiring: Wiring;
  zoneResolves(): Promise<boolean>;
}

/** Keeps the cluster's DNS sending `clusterset.local` to Atoll's DNS, and checks that it does. */
export class WiringKeeper {
  state?: ReportSpec['dns'];
  readonly #caches = new CacheGroup();
  readonly #configMaps;
  readonly #routine: Routine;

  constructor(
    private readonly context: ClusterContext,
    private readonly options: WiringOptions,
    private readonly services: WatchCache<Service>,
    private readonly onState: () => void,
  ) {
    this.#routine = new Routine('DNS wiring', context.log, () => this.#sync());
    const { wake } = this.#routine;
    this.#configMaps = DNS_CONFIG_MAPS.map(name =>
      this.#caches
        .watch(context.local, builtinTypes.configMap, {
          namespace: DNS_NAMESPACE,
          fieldSelector: `metadata.name=${name}`,
        })
        .onChange(wake),
    );
    services.onObject(({ metadata }) => metadata.name === DNS_SERVICE && wake());
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await this.#routine.stop();
  }

  async #sync(): Promise<Outcome> {
    const { local, namespace } = this.context;
    const address = this.services.get({ namespace, name: DNS_SERVICE })?.spec?.clusterIP;
    if (!this.#caches.synced) return { waitingFor: "the cluster's DNS settings" };
    if (!address || !isIP(address)) return { waitingFor: `the Service ${DNS_SERVICE}` };

    const config: DnsConfig = Object.fromEntries(
      this.#configMaps.flatMap(cache => cache.items()).map(live => [live.metadata.name, live]),
    );
    const { wiring, edits, advice } = planWiring(this.options.wiring, config, address);
    let trouble;
    try {
      for (const edit of edits) {
        const live = config[edit.name];
        if (live && pausedForMs(live)) throw new Error(`${DNS_NAMESPACE}/${edit.name} is paused`);
        await applyWiringEdit(local, edit, live);
      }
    } catch (error) {
      trouble = `The zone is not wired: ${messageOf(error)}`.slice(0, 1000);
    }

    const works = await this.options.zoneResolves();
    this.state = { wiring, problem: works ? undefined : (trouble ?? advice) };
    this.onState();
    return { requeueAfterMs: works && !trouble ? RECHECK_MS.working : RECHECK_MS.broken };
  }
}
