import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { parseResourceKey, resourceKey } from '@atoll/backstage-plugin-atoll-node';
import { messageOf, WorkResult } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { orderBy, uniq } from 'lodash';
import { GroupTree } from '../access/GroupTree';
import { KindRegistry } from '../kinds/KindRegistry';
import { HubMetrics } from '../metrics/HubMetrics';
import { Notices } from '../notices/Notices';
import { followDue } from '../orders/followDue';
import { groupOf, OrderChange } from '../orders/Order';
import { OrderStore } from '../orders/OrderStore';
import { DependOn, Scheduler } from '../scheduling/Scheduler';
import { topics } from '../scheduling/topics';
import { Lease, LeaseLostError, ShardLeases } from '../shards/ShardLeases';
import { shardOf } from '../shards/shardOf';
import { ResourceChange } from '../store/ResourceCache';
import { Store } from '../store/Store';
import { StoreTransaction } from '../store/StoreTransaction';
import { OrderSheet } from './OrderSheet';
import { PlannerContext } from './PlannerContext';
import { planResource } from './planResource';
import { TrackedResources } from './TrackedResources';

const PER_GROUP = 16;
/** After a takeover, this many of the latest plans do not wait for the workers. */
const HEAD = 1_024;

export interface PlannerParts {
  store: Store;
  registry: KindRegistry;
  orders: OrderStore;
  leases: ShardLeases;
  groups: Pick<GroupTree, 'events' | 'withSubgroups'>;
  notices: Notices;
  metrics: Pick<HubMetrics, 'measure' | 'backlogs'>;
  logger: LoggerService;
}

const keyOf = ({ kind, metadata }: Resource) => resourceKey(kind, metadata);

const isSettled = ({ metadata, status }: Resource) =>
  status.observedGeneration === metadata.generation && !metadata.deletionTimestamp;

/** Plans the resources in this replica's shards, and each again when what it has read changes. */
export class Planners {
  readonly #scheduler: Scheduler;
  /** Many passes share a transaction, which one check of the leases does for. */
  readonly #confirmed = new WeakMap<StoreTransaction, Promise<void>>();

  /** @param workers After a takeover, the clusters are looked at before the older plans are. */
  constructor(
    private readonly parts: PlannerParts,
    workers: { backlog: number },
  ) {
    const { store, leases, logger } = parts;
    this.#scheduler = new Scheduler({
      run: (key, dependOn) =>
        leases.use(shardOf(groupOf(key)), lease => this.#plan(key, lease, dependOn)),
      isOwn: key => Boolean(leases.of(shardOf(groupOf(key)))),
      laneOf: groupOf,
      workersPerLane: PER_GROUP,
      givesWay: fed => fed >= HEAD && workers.backlog > 0,
      onError(key, error) {
        if (!(error instanceof LeaseLostError))
          logger.warn(`${key}: ${messageOf(store.watch.explain(error))}`);
      },
    });
  }

  /** Resolves once it has been stopped, and its last pass has ended. */
  async run(stopping: AbortSignal): Promise<void> {
    const { store, leases, groups } = this.parts;
    const scheduler = this.#scheduler;
    this.parts.metrics.backlogs.set('planner', () => scheduler.backlog);
    groups.events.on('change', () => scheduler.wake(topics.groups));
    store.cache.events.on('change', change => this.#onChange(change));
    leases.events
      .on('gain', shards => this.#takeOver(shards))
      .on('loss', () => void scheduler.prune());
    await followDue(this.parts, 'planner', ({ owner }) => scheduler.add(owner), stopping);
    await scheduler.stop();
  }

  /** The last holder may have left a change half planned, and most likely one of the latest. */
  #takeOver(shards: Set<number>): void {
    const { store, registry } = this.parts;
    const all = registry.all().flatMap(({ kind }) => store.cache.list(kind.kind));
    const groups = [...Map.groupBy(all, ({ metadata }) => metadata.project ?? metadata.name)]
      .filter(([group]) => shards.has(shardOf(group)))
      .map(([, resources]) => resources);
    const latestOf = (resources: Resource[]) =>
      resources.reduce(
        (latest, each) => Math.max(latest, Number(each.metadata.resourceVersion)),
        0,
      );
    const own = orderBy(groups, latestOf, 'desc').flat();
    for (const resource of own) if (!isSettled(resource)) this.#scheduler.add(keyOf(resource));
    this.#scheduler.addWhenIdle(own.filter(isSettled).map(keyOf));
  }

  #onChange(change: ResourceChange): void {
    const { store, registry } = this.parts;
    const { before, after } = change;
    const resource = after ?? before;
    if (!resource) return;
    const { kind, metadata } = resource;
    const isOfIntent = before?.metadata.resourceVersion !== after?.metadata.resourceVersion;
    const indexed = store.cache
      .indexesOf(kind)
      .flatMap(index =>
        uniq([before, after].flatMap(each => (each ? index(each) : []))).map(key =>
          topics.indexed(kind, index.name, key),
        ),
      );
    for (const topic of [
      topics.resource(kind, metadata),
      topics.named(kind, metadata.name),
      ...uniq([undefined, metadata.project]).map(project => topics.list(kind, project)),
      ...indexed,
    ]) {
      this.#scheduler.wake(topic, change);
      if (isOfIntent) this.#scheduler.wake(topics.intent(topic), change);
    }
    if (!isOfIntent) return;
    this.#scheduler.add(keyOf(resource));
    this.#scheduler.makeWay();

    // What has not had its first pass here has read nothing, so no topic would wake it.
    if (!this.#scheduler.backlog) return;
    const project = metadata.project ?? metadata.name;
    for (const { kind } of registry.all())
      for (const each of store.cache.list(kind.kind, { project }))
        this.#scheduler.hasten(keyOf(each));
  }

  async #plan(key: string, lease: Lease, dependOn: DependOn): Promise<WorkResult | void> {
    const { store, registry, orders, groups, notices, metrics } = this.parts;
    const stored = await orders.ofOwner(key);
    const name = parseResourceKey(key);
    const resource = await store.get(name, name);
    const planner = registry.plannerOf(name.kind);
    if (!planner) return undefined;
    const sheet = new OrderSheet(key, stored, json => orders.versionOf(json));
    async function place(changes: OrderChange[]) {
      await Promise.all(changes.map(each => orders.place(lease, each)));
    }
    if (!resource) return place(sheet.changes('removed'));

    const resources = new TrackedResources(store, registry, dependOn, each =>
      this.#confirm(each, lease),
    );
    function withSubgroups(group: string) {
      dependOn(topics.groups);
      return groups.withSubgroups(group);
    }
    return metrics.measure(name.kind, () =>
      planResource(planner, resource, {
        sheet,
        database: store.watch,
        context: new PlannerContext(resources, withSubgroups, sheet),
        place,
        write: work =>
          store.writeSoon(async transaction => {
            await this.#confirm(transaction, lease);
            await work(transaction);
          }),
        declare: async standing => {
          await this.parts.leases.confirm(lease);
          await notices.declare(key, standing);
        },
      }),
    );
  }

  async #confirm(transaction: StoreTransaction, lease: Lease): Promise<void> {
    const { leases } = this.parts;
    if (!leases.has(lease)) throw new LeaseLostError();
    if (!this.#confirmed.has(transaction))
      this.#confirmed.set(transaction, leases.confirmIn(transaction.db, lease));
    await this.#confirmed.get(transaction);
  }
}
