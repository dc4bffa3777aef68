import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { resourceKey } from '@atoll/backstage-plugin-atoll-node';
import { messageOf, WorkResult } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { GroupTree } from '../access/GroupTree';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { Deliveries } from '../delivery/Deliveries';
import { DeliveryRecords } from '../delivery/DeliveryRecords';
import { Rivals } from '../delivery/Rivals';
import { KindRegistry } from '../kinds/KindRegistry';
import { HubMetrics } from '../metrics/HubMetrics';
import { Notices, SendNotice } from '../notices/Notices';
import { ResourceChange } from '../store/ResourceCache';
import { Store } from '../store/Store';
import { ClusterWatches } from './ClusterWatches';
import { inStartOrder } from './inStartOrder';
import { ReconcileParts } from './ReconcilePass';
import { reconcileResource } from './reconcileResource';
import { FRESH_LANE, Scheduler } from './Scheduler';
import { topics } from './topics';

const isSettled = ({ metadata, status }: Resource) =>
  status.observedGeneration === metadata.generation && !metadata.deletionTimestamp;

/** Keeps every resource's reconciler running. It runs once, and owns the connections that it is given. */
export class ReconcileLoop {
  readonly #scheduler: Scheduler;
  readonly #parts: ReconcileParts;
  readonly #metrics: HubMetrics;
  readonly #stopped = new AbortController();

  constructor(
    hub: {
      store: Store;
      registry: KindRegistry;
      connections: ClusterConnections;
      groups: GroupTree;
      metrics: HubMetrics;
    },
    send: SendNotice,
    logger: LoggerService,
  ) {
    this.#scheduler = new Scheduler((key, error) => logger.warn(`${key}: ${messageOf(error)}`));
    this.#metrics = hub.metrics;
    const { store, connections } = hub;
    const watches = new ClusterWatches(this.#scheduler, connections);
    const records = new DeliveryRecords(store.db);
    const deliveries = new Deliveries(this.#scheduler, {
      store,
      connections,
      watches,
      records,
      rivals: new Rivals(),
    });
    const notices = new Notices(store.db, this.#scheduler, send);
    this.#parts = { ...hub, watches, deliveries, notices, stopped: this.#stopped.signal };
  }

  start(): void {
    const { notices, groups, store, registry, connections } = this.#parts;
    notices.flush();
    groups.events.on('change', this.#onGroups);
    connections.follow(store, cluster => this.#scheduler.wake(topics.connection(cluster)));
    store.cache.events.on('change', this.#handle);
    const stored = registry.all().flatMap(({ kind }) => store.cache.list(kind.kind));
    for (const resource of inStartOrder(stored))
      this.#schedule(resource, isSettled(resource) ? undefined : FRESH_LANE);
  }

  /** Runs one of the hub's own chores, and again after a failure or when it asks. */
  addChore(name: string, run: () => Promise<WorkResult | void>): void {
    this.#scheduler.schedule(name, { lane: name, run });
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#parts.store.cache.events.off('change', this.#handle);
    this.#parts.groups.events.off('change', this.#onGroups);
    const drained = this.#scheduler.stop();
    // Closing the connections ends the requests that running work waits for, and allows it no others.
    this.#parts.connections.close();
    await drained;
    this.#parts.watches.stop();
  }

  readonly #onGroups = (): void => this.#scheduler.wake(topics.groups);

  readonly #handle = (change: ResourceChange): void => {
    const { before, after } = change;
    const resource = after ?? before;
    if (!resource) return;
    const { kind, metadata } = resource;
    this.#scheduler.wake(topics.resource(kind, metadata), change);
    this.#scheduler.wake(topics.list(kind), change);
    if (metadata.project) this.#scheduler.wake(topics.list(kind, metadata.project), change);

    if (!after) this.#scheduler.forget(resourceKey(kind, metadata));
    else if (before?.metadata.resourceVersion !== metadata.resourceVersion)
      this.#schedule(after, FRESH_LANE);
  };

  #schedule(resource: Resource, lane?: string): void {
    const { kind } = resource;
    const { name, project } = resource.metadata;
    const registration = this.#parts.registry.find(kind);
    if (!registration) return;
    this.#scheduler.schedule(resourceKey(kind, { name, project }), {
      lane: registration.blocksOnCluster?.(resource) ?? lane,
      run: dependOn =>
        this.#metrics.measure(kind, () =>
          reconcileResource(this.#parts, registration, { name, project }, dependOn),
        ),
    });
  }
}
