import { KubeClient, KubeObject, Service, WatchCache } from '@atoll/kube';
import { CacheGroup } from '../../runtime/CacheGroup';
import { DNS_PLACES, DnsConfig, DnsPlace, OPENSHIFT_DNS_SERVICE } from './DnsConfig';

const EVERYWHERE = ['coredns', 'corednsCustom', 'kubeDns', 'nodeLocalDns', 'rke2Coredns'] as const;

/**
 * A live copy of the cluster's DNS settings. A distribution's own kind is watched only once there
 * is a sign of that distribution, so that other clusters are never asked for it.
 */
export class DnsConfigWatch {
  readonly #group = new CacheGroup();
  readonly #caches = new Map<DnsPlace, WatchCache>();

  constructor(
    private readonly client: KubeClient,
    private readonly services: WatchCache<Service>,
    private readonly onChange: () => void,
  ) {
    for (const place of EVERYWHERE) this.#watch(place);
    services.onObject(({ metadata }) => metadata.name === OPENSHIFT_DNS_SERVICE.name && onChange());
  }

  /** `undefined` means unknown. */
  read(): DnsConfig | undefined {
    if (this.#caches.get('rke2Coredns')?.items().length) {
      this.#watch('rke2Values');
      this.#watch('rke2Chart');
    }
    if (this.services.get(OPENSHIFT_DNS_SERVICE)) this.#watch('openShift');
    if (!this.#group.synced) return undefined;
    return Object.fromEntries([...this.#caches].map(([place, cache]) => [place, cache.items()[0]]));
  }

  failure(): string | undefined {
    return this.#group.failure();
  }

  stop(): void {
    this.#group.stop();
  }

  #watch(place: DnsPlace): void {
    if (this.#caches.has(place)) return;
    const { type, name } = DNS_PLACES[place];
    const selection = { namespace: name.namespace, fieldSelector: `metadata.name=${name.name}` };
    const cache = this.#group.watch<KubeObject>(this.client, type, selection);
    this.#caches.set(place, cache.onChange(this.onChange));
  }
}
