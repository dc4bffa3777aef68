import { brokerTypes, nextExpiryMs, parseRecords, serviceKeyOfRecord } from '@atoll/broker';
import { Applier, isSubset, KubeObject, messageOf, WorkQueue, WorkResult } from '@atoll/kube';
import { MemberContext } from '../../runtime/Agent';
import { DiscoveryCaches } from '../DiscoveryCaches';
import { earliest } from '../earliest';
import { DISCOVERY_MANAGER } from '../labels';
import { importKeyOf, importOwner, parseServiceKey, ServiceName } from '../names';
import { clusterSetIpService, importedSlices, serviceImport } from './importObjects';
import { ImportPlan, planImport } from './planImport';

/** Turns the broker's records into ServiceImports, ClusterSet IPs and EndpointSlices. */
export class Importer {
  readonly #queue: WorkQueue;

  constructor(
    private readonly context: MemberContext,
    private readonly caches: DiscoveryCaches,
  ) {
    this.#queue = new WorkQueue({
      work: key => this.#reconcile(key),
      onError: (key, error) => context.log.warn(`Cannot import ${key}: ${messageOf(error)}`),
      maxRetryMs: 5_000,
    });
    const add = (key?: string) => key && this.#queue.add(key);
    const { local, broker } = caches;
    const made = [local.imports, local.services, local.slices];
    const exported = () => broker.services.items().map(serviceKeyOfRecord);

    for (const cache of made) cache.onObject(object => add(importKeyOf(object)));
    for (const cache of [broker.grants, broker.services, broker.endpoints]) {
      cache.onObject(record => add(serviceKeyOfRecord(record)));
    }
    local.namespaces.onObject(({ metadata }) => {
      if (!caches.synced) return;
      exported()
        .filter(key => parseServiceKey(key).namespace === metadata.name)
        .forEach(add);
    });
    caches.onRules(() => {
      exported().forEach(add);
      // What was made shows the exports that went while this agent was down.
      for (const cache of made) cache.items().map(importKeyOf).forEach(add);
    });
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  async #reconcile(key: string): Promise<WorkResult | void> {
    const { local, broker } = this.caches;
    const name = parseServiceKey(key);
    const namespace = local.namespaces.get({ name: name.namespace });
    const rules = this.caches.rulesFor(key);
    // A namespace that is being deleted takes the import with it.
    if (!rules || !namespace || namespace.metadata.deletionTimestamp) return undefined;

    const plan = planImport({
      cluster: this.context.cluster,
      services: parseRecords(brokerTypes.service, broker.services.indexed(key)),
      endpoints: new Map(
        broker.endpoints
          .indexed(key)
          .flatMap(record =>
            parseRecords(brokerTypes.endpoints, [record]).map(
              spec => [record.metadata.name, spec] as const,
            ),
          ),
      ),
      rules,
    });

    const applier = new Applier(this.context.local, DISCOVERY_MANAGER, importOwner(key));
    const slices = local.slices.indexed(key);
    const services = local.services.indexed(key);
    if (plan) await this.#apply(applier, name, plan, { slices, services });
    // The ServiceImport goes first, so that DNS never gives out an IP that has been freed.
    else await applier.sync([], [...local.imports.indexed(key), ...slices, ...services]);
    return {
      requeueAfterMs: earliest(nextExpiryMs(rules.grants, rules.now), applier.resumeAfterMs),
    };
  }

  async #apply(
    applier: Applier,
    name: ServiceName,
    plan: ImportPlan,
    existing: Record<'slices' | 'services', KubeObject[]>,
  ): Promise<void> {
    const { local } = this.caches;
    await applier.sync(importedSlices(name, plan), existing.slices);

    const wantedService = clusterSetIpService(name, plan);
    const service =
      wantedService &&
      (await applier.ensure(wantedService, local.services.get(wantedService.metadata)));

    const wanted = serviceImport(name, plan, service?.spec?.clusterIP);
    const live = await applier.ensure(wanted, local.imports.get(wanted.metadata));
    if (!service) await applier.sync([], existing.services);

    const status = { clusters: plan.clusters.toSorted().map(cluster => ({ cluster })) };
    if (isSubset(status, live.status)) return;
    const update = { ...wanted, spec: undefined, status };
    await this.context.local.apply(update, DISCOVERY_MANAGER, 'status');
  }
}
