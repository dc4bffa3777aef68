import { grantsFor, nextExpiryMs, parseServiceKey, serviceKeyOfRecord } from '@atoll/broker';
import {
  Applier,
  EndpointSlice,
  isKubeError,
  isSubset,
  messageOf,
  Service,
  WorkQueue,
  WorkResult,
} from '@atoll/kube';
import { MemberContext } from '../../runtime/Agent';
import { countFailure } from '../../runtime/agentMetrics';
import { changedConditions } from '../conditions';
import { DiscoveryCaches, keyOfSlice } from '../DiscoveryCaches';
import { earliest } from '../earliest';
import { DISCOVERY_MANAGER, EXPIRES_ANNOTATION, SLICE_LABELS } from '../labels';
import { importKeyOf, importOwner, keyOfObject } from '../names';
import { clusterSetIpService, importedSlices, readiness, serviceImport } from './importObjects';
import { ImportPlan, planImport } from './planImport';
import { readImportInputs } from './readImportInputs';

const RECHECK_MS = 1_000;
const MAX_FORMER_IPS = 1_000;

const sourceOf = (slice: EndpointSlice) =>
  slice.metadata.labels?.[SLICE_LABELS.sourceCluster] ?? '';

const namesOf = (slices: EndpointSlice[]) => new Set(slices.map(slice => slice.metadata.name));

/** Turns the broker's records into ServiceImports, ClusterSet IPs and EndpointSlices. */
export class Importer {
  readonly #queue: WorkQueue;
  /** The ClusterSet IPs of the imports that ended last, which they get back if they can. */
  readonly #formerIps = new Map<string, string>();

  constructor(
    private readonly context: MemberContext,
    private readonly caches: DiscoveryCaches,
  ) {
    this.#queue = new WorkQueue({
      work: key => this.#reconcile(key),
      onError: (key, error) => {
        countFailure();
        context.log.warn(`Cannot import ${key}: ${messageOf(error)}`);
      },
      maxRetryMs: 5_000,
    });
    const add = (key?: string) => key && caches.synced && this.#queue.add(key);
    const { local, broker } = caches;
    const exported = () => broker.services.items().map(serviceKeyOfRecord);

    for (const cache of [local.imports, local.services]) cache.onObject(o => add(importKeyOf(o)));
    local.slices.onObject(slice => add(keyOfSlice(slice)));
    local.exports.onObject(object => add(keyOfObject(object)));
    for (const cache of [broker.grants, broker.services, broker.endpoints]) {
      cache.onObject(record => add(serviceKeyOfRecord(record)));
    }
    local.namespaces.onObject(({ metadata }) => {
      if (!caches.synced) return;
      exported()
        .filter(key => parseServiceKey(key).namespace === metadata.name)
        .forEach(add);
    });
    caches.tunnels.onChange(() => {
      const remote = broker.services
        .items()
        .filter(each => !each.metadata.name.startsWith(`${context.cluster}.`));
      remote.map(serviceKeyOfRecord).forEach(add);
    });
    caches.onRules(() => {
      exported().forEach(add);
      // What was made shows the exports that went while this agent was down.
      for (const cache of [local.imports, local.services, local.slices]) {
        cache.items().map(importKeyOf).forEach(add);
      }
    });
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  async #reconcile(key: string): Promise<WorkResult | void> {
    const { caches, context } = this;
    const namespace = caches.local.namespaces.get({ name: parseServiceKey(key).namespace });
    // A namespace that is being deleted takes the import with it.
    if (!namespace || namespace.metadata.deletionTimestamp) return undefined;

    const { imports, services, slices } = caches.local;
    const applier = new Applier(context.local, DISCOVERY_MANAGER, importOwner(key), [
      imports,
      services,
      slices,
    ]);
    const rules = caches.rulesFor(key);
    if (!rules) return { requeueAfterMs: await this.#expireUnaided(applier, key) };

    const inputs = readImportInputs(caches, context.cluster, key, rules);
    const plan = planImport(inputs);
    // An expiry needs no word from the broker, so only what a timeless plan loses too is in doubt.
    const timeless = () => planImport({ ...inputs, rules: { ...rules, now: 0 } });
    if (this.#loses(key, plan) && this.#loses(key, timeless())) {
      if (!(await caches.mirror.isIntact())) {
        return { requeueAfterMs: earliest(await this.#expireUnaided(applier, key), RECHECK_MS) };
      }
    }

    if (plan) await this.#apply(applier, key, plan);
    else {
      const isGranted = rules.grants.some(({ sources, ...grant }) =>
        sources.some(
          ({ cluster }) => grantsFor({ ...grant, cluster }, rules, context.cluster).length,
        ),
      );
      await this.#remove(applier, key, { keepsIp: isGranted });
    }
    return {
      requeueAfterMs: earliest(nextExpiryMs(rules.grants, rules.now), applier.resumeAfterMs),
    };
  }

  /** Whether the plan would take away a cluster, or some other cluster's slice. */
  #loses(key: string, plan: ImportPlan | undefined): boolean {
    const [live] = this.caches.local.imports.indexed(key);
    const slices = this.caches.local.slices.indexed(key).filter(importKeyOf);
    if (!plan) return live !== undefined || slices.length > 0;
    const wanted = namesOf(importedSlices(parseServiceKey(key), plan));
    return (
      (live?.status?.clusters ?? []).some(({ cluster }) => !plan.clusters.includes(cluster)) ||
      slices.some(
        slice => sourceOf(slice) !== this.context.cluster && !wanted.has(slice.metadata.name),
      )
    );
  }

  /** With the grants unknown, the import itself says when they end. Returns the time until then. */
  async #expireUnaided(applier: Applier, key: string): Promise<number | undefined> {
    const [live] = this.caches.local.imports.indexed(key);
    const leftMs = Date.parse(live?.metadata.annotations?.[EXPIRES_ANNOTATION] ?? '') - Date.now();
    if (Number.isNaN(leftMs)) return undefined;
    if (leftMs > 0) return leftMs;
    await this.#remove(applier, key);
    return applier.resumeAfterMs;
  }

  /** The ServiceImport goes first, so that DNS never gives out an IP that has been freed. */
  #remove(applier: Applier, key: string, { keepsIp = false } = {}): Promise<void> {
    const { imports, slices, services } = this.caches.local;
    const ip = services.indexed(key)[0]?.spec?.clusterIP;
    if (ip) this.#formerIps.set(key, ip);
    const [oldest = ''] = this.#formerIps.keys();
    if (this.#formerIps.size > MAX_FORMER_IPS) this.#formerIps.delete(oldest);
    return applier.sync(
      [],
      [...imports.indexed(key), ...slices.indexed(key), ...(keepsIp ? [] : services.indexed(key))],
    );
  }

  async #ensureService(applier: Applier, key: string, wanted: Service): Promise<Service> {
    const live = this.caches.local.services.get(wanted.metadata);
    const clusterIP = live ? undefined : this.#formerIps.get(key);
    this.#formerIps.delete(key);
    if (!clusterIP) return applier.ensure(wanted, live);
    return applier
      .ensure({ ...wanted, spec: { ...wanted.spec, clusterIP } })
      .catch((error: unknown) => {
        // Another Service has it now.
        if (isKubeError(error, 422)) return applier.ensure(wanted);
        throw error;
      });
  }

  async #apply(applier: Applier, key: string, plan: ImportPlan): Promise<void> {
    const { local, mirror } = this.caches;
    const name = parseServiceKey(key);
    const slices = importedSlices(name, plan);
    const wantedNames = namesOf(slices);
    const isAwaited = (slice: EndpointSlice) =>
      plan.clusters.includes(sourceOf(slice)) &&
      !mirror.isComplete(sourceOf(slice)) &&
      !wantedNames.has(slice.metadata.name);
    const wantedService = clusterSetIpService(name, plan);
    const writes = [
      wantedService ? this.#ensureService(applier, key, wantedService) : Promise.resolve(undefined),
      applier.sync(
        slices,
        local.slices.indexed(key).filter(slice => !isAwaited(slice)),
      ),
    ] as const;
    // Neither may go on into the next pass when the other has failed.
    await Promise.allSettled(writes);
    const [service] = await Promise.all(writes);

    const wanted = serviceImport(name, plan, service?.spec?.clusterIP);
    const live = await applier.ensure(wanted, local.imports.get(wanted.metadata));
    if (!service) await applier.sync([], local.services.indexed(key));

    const clusters = plan.clusters.toSorted().map(cluster => ({ cluster }));
    const conditions = changedConditions([readiness(plan)], live);
    if (!conditions && isSubset(clusters, live.status?.clusters)) return;
    const { apiVersion, kind } = wanted;
    const own = live.status?.conditions?.filter(each => each.type === 'Ready');
    const status = { clusters, conditions: conditions ?? own };
    const metadata = { namespace: name.namespace, name: name.service };
    const update = { apiVersion, kind, metadata, status };
    await this.context.local.apply(update, DISCOVERY_MANAGER, 'status');
  }
}
