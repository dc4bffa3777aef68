import { setTimeout as delay } from 'node:timers/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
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
import { ChangeFeed, StoredChange } from '../store/ChangeFeed';
import { Store } from '../store/Store';
import { ClusterWatches } from './ClusterWatches';
import { ReconcileParts } from './ReconcilePass';
import { reconcileResource } from './reconcileResource';
import { Scheduler } from './Scheduler';
import { resourceKey, topics } from './topics';

const RETRY_MS = 2_000;

/** Follows the change feed, and keeps every resource's reconciler running. */
export class ReconcileLoop {
  readonly #scheduler: Scheduler;
  readonly #parts: ReconcileParts;
  readonly #metrics: HubMetrics;
  readonly #scheduledVersions = new Map<string, string>();
  readonly #stopped = new AbortController();
  #following?: Promise<void>;

  constructor(
    hub: {
      store: Store;
      registry: KindRegistry;
      connections: ClusterConnections;
      groups: GroupTree;
      metrics: HubMetrics;
    },
    send: SendNotice,
    private readonly logger: LoggerService,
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
    this.#parts = { ...hub, watches, deliveries, notices };
  }

  start(): void {
    const { notices, groups } = this.#parts;
    notices.flush();
    this.#scheduler.schedule("The catalog's groups", {
      lane: 'The catalog',
      run: async () => {
        if (await groups.refresh()) this.#scheduler.wake(topics.groups);
        return { requeueAfterMs: groups.refreshMs };
      },
    });
    this.#following = this.#follow();
  }

  /** Runs one of the hub's own chores, and again after a failure or when it asks. */
  addChore(name: string, run: () => Promise<WorkResult | void>): void {
    this.#scheduler.schedule(name, { lane: name, run });
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    const drained = this.#scheduler.stop();
    // Closing the connections ends the requests that running work waits for.
    this.#parts.connections.close();
    await Promise.all([drained, this.#following]);
    this.#parts.watches.stop();
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stopped;
    const feed = new ChangeFeed(this.#parts.store);
    let since = 0;
    while (!signal.aborted) {
      try {
        const page = await feed.read(since);
        for (const change of page.items) await this.#handle(change);
        since = page.revision;
        await feed.wait(since, signal);
      } catch (error) {
        this.logger.warn(`Cannot read the change feed: ${messageOf(error)}`);
        // The database may come back from a backup, so all of it is read again.
        since = 0;
        await delay(RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #handle({ resource, removed }: StoredChange): Promise<void> {
    const { kind, metadata } = resource;
    const { name, project } = metadata;
    const key = resourceKey(kind, metadata);
    const isNewIntent = removed || this.#scheduledVersions.get(key) !== metadata.resourceVersion;

    if (kind === clusterKind.kind && isNewIntent && (await this.#parts.connections.refresh(name))) {
      this.#scheduler.wake(topics.connection(name));
    }
    this.#scheduler.wake(topics.resource(kind, metadata));
    this.#scheduler.wake(topics.list(kind));
    if (project) this.#scheduler.wake(topics.list(kind, project));

    const registration = this.#parts.registry.find(kind);
    if (removed) {
      this.#scheduledVersions.delete(key);
      this.#scheduler.forget(key);
    } else if (registration && isNewIntent) {
      this.#scheduledVersions.set(key, metadata.resourceVersion);
      this.#scheduler.schedule(key, {
        lane: registration.blocksOnCluster?.(resource),
        run: dependOn =>
          this.#metrics.measure(kind, () =>
            reconcileResource(this.#parts, registration, { name, project }, dependOn),
          ),
      });
    }
  }
}
