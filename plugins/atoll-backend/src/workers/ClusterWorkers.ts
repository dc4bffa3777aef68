import { recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { areDialsBackedUp, isSame, messageOf, WorkQueue, WorkResult } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { KindRegistry } from '../kinds/KindRegistry';
import { HubMetrics } from '../metrics/HubMetrics';
import { followDue } from '../orders/followDue';
import { clusterOfOrder, StoredReport } from '../orders/Order';
import { OrderStore } from '../orders/OrderStore';
import { WriteHolds } from '../recovery/WriteHolds';
import { DependOn, Scheduler } from '../scheduling/Scheduler';
import { topics } from '../scheduling/topics';
import { Lease, LeaseLostError, ShardLeases } from '../shards/ShardLeases';
import { shardOf } from '../shards/shardOf';
import { Store } from '../store/Store';
import { ClusterWatches, WatchError } from './ClusterWatches';
import { spreadOrders } from './spreadOrders';
import { RunParts, WorkerConnections, WorkerContext } from './WorkerContext';

const PER_LANE = 4;

export interface WorkerParts {
  store: Store;
  registry: Pick<KindRegistry, 'task'>;
  orders: OrderStore;
  leases: ShardLeases;
  /** They are the workers' own, and end when a cluster moves to another replica. */
  connections: WorkerConnections;
  holds: Pick<WriteHolds, 'admit'>;
  metrics: Pick<HubMetrics, 'tasks' | 'backlogs'>;
  logger: LoggerService;
}

/**
 * Carries out the orders for the clusters in this replica's shards, and reports what changes. Each
 * task has a lane on each cluster, so neither a slow cluster nor a long Helm run delays other work.
 */
export class ClusterWorkers {
  readonly #scheduler: Scheduler;
  readonly #runParts: RunParts;
  /** The shards whose orders have yet to be listed. */
  readonly #unlisted = new Set<number>();
  readonly #listing: WorkQueue;

  constructor(private readonly parts: WorkerParts) {
    const { leases, logger } = parts;
    const onError = (key: string, error: unknown) => {
      if (!(error instanceof WatchError || error instanceof LeaseLostError))
        logger.warn(`${key.trim()}: ${messageOf(parts.store.watch.explain(error))}`);
    };
    this.#scheduler = new Scheduler({
      run: (id, dependOn) =>
        leases.use(shardOf(clusterOfOrder(id)), lease => this.#work(id, lease, dependOn)),
      isOwn: id => this.#isOwn(clusterOfOrder(id)),
      laneOf: id => id.split(' ', 2).join(' '),
      workersPerLane: PER_LANE,
      // Else requests would time out in this replica's own queue, and their clusters seem unreachable.
      givesWay: areDialsBackedUp,
      onError,
    });
    this.#runParts = { ...parts, watches: new ClusterWatches(this.#scheduler) };
    this.#listing = new WorkQueue({ work: () => this.#list(), onError, maxRetryMs: 1_000 });
  }

  /** How many orders, or whole shards, it has taken over and not yet looked at. */
  get backlog(): number {
    return this.#scheduler.backlog + this.#unlisted.size;
  }

  /** Resolves once it has been stopped, and its last run has ended. */
  async run(stopping: AbortSignal): Promise<void> {
    const { store, leases, connections } = this.parts;
    const scheduler = this.#scheduler;
    this.parts.metrics.backlogs.set('worker', () => this.backlog);
    connections.follow(store, cluster => scheduler.wake(topics.connection(cluster)));
    store.cache.events.on('change', ({ before, after }) => {
      if (before?.kind === recoveryKind.kind && !after) scheduler.wake(topics.holdEnded);
      if (before?.metadata.resourceVersion !== after?.metadata.resourceVersion) scheduler.makeWay();
    });
    leases.events.on('gain', shards => {
      for (const shard of shards) this.#unlisted.add(shard);
      this.#listing.add("The shards' orders");
    });
    leases.events.on('loss', () => {
      for (const shard of this.#unlisted) if (!leases.of(shard)) this.#unlisted.delete(shard);
      void scheduler.prune();
      connections.keepOnly(cluster => this.#isOwn(cluster));
    });
    await followDue(this.parts, 'worker', ({ id }) => scheduler.add(id), stopping);
    await Promise.all([this.#listing.stop(), scheduler.stop()]);
  }

  #isOwn(cluster: string): boolean {
    return Boolean(this.parts.leases.of(shardOf(cluster)));
  }

  async #list(): Promise<void> {
    const leases = [...this.#unlisted].map(shard => [shard, this.parts.leases.of(shard)] as const);
    const { unanswered, answered } = await this.parts.orders.idsIn([...this.#unlisted]);
    for (const [shard, lease] of leases)
      if (lease === this.parts.leases.of(shard)) this.#unlisted.delete(shard);
    for (const id of unanswered) this.#scheduler.add(id);
    this.#scheduler.addWhenIdle(spreadOrders(answered));
  }

  async #work(id: string, lease: Lease, dependOn: DependOn): Promise<WorkResult | void> {
    const { orders, registry, store, metrics } = this.parts;
    const order = await orders.read(id);
    if (order?.isDropped) await orders.remove(id);
    if (!order?.version) return undefined;

    const context = new WorkerContext(this.#runParts, order, lease, dependOn);
    context.signal.throwIfAborted();
    async function answer(report: StoredReport) {
      // What a run finds after its connection was taken from it says nothing of the cluster.
      context.signal.throwIfAborted();
      if (order?.isReportFresh && isSame(report, order.report)) return;
      if (!(await context.hasLostClient())) await orders.answer(lease, context.order, report);
    }
    const { output, requeueAfterMs } = await Promise.resolve()
      .then(() => registry.task(order.task).run(order.readInput(), context))
      .catch(async (error: unknown) => {
        metrics.tasks.inc({ task: order.task, outcome: 'failure' });
        if (order.isAnswered && store.watch.isToBlame(error)) throw error;
        await answer({ output: context.previous, error: messageOf(store.watch.explain(error)) });
        throw error;
      });
    metrics.tasks.inc({ task: order.task, outcome: 'success' });
    await answer({ output });
    return { requeueAfterMs };
  }
}
