import { ResourceName } from '@atoll/backstage-plugin-atoll-common';
import {
  ClusterTask,
  TaskContext,
  TaskResult,
  WatchSelection,
} from '@atoll/backstage-plugin-atoll-node';
import { KubeClient, KubeObject, KubeType } from '@atoll/kube';
import { StoredOrder } from '../orders/Order';
import { WriteHolds } from '../recovery/WriteHolds';
import { DependOn } from '../scheduling/Scheduler';
import { topics } from '../scheduling/topics';
import { Lease, ShardLeases } from '../shards/ShardLeases';
import { Store } from '../store/Store';
import { HUB_ACTOR } from '../store/StoreTransaction';
import { ClusterWatches } from './ClusterWatches';

export interface WorkerConnections {
  client(cluster: string): Promise<KubeClient>;
  /** Tells of each cluster whose credential has changed. */
  follow(store: Store, onReplaced: (cluster: string) => void): void;
  keepOnly(isKept: (cluster: string) => boolean): void;
}

export interface RunParts {
  store: Store;
  leases: ShardLeases;
  connections: WorkerConnections;
  watches: ClusterWatches;
  holds: Pick<WriteHolds, 'admit'>;
}

/** What one run of one order works with. The hub's own tasks use more of it than a module's can. */
export class WorkerContext<Output = unknown> implements TaskContext<Output> {
  readonly cluster: string;
  readonly previous?: Output;
  readonly signal: AbortSignal;
  #client?: Promise<KubeClient>;

  constructor(
    private readonly parts: RunParts,
    readonly order: StoredOrder,
    readonly lease: Lease,
    private readonly dependOn: DependOn,
  ) {
    this.cluster = order.cluster;
    this.previous = order.report?.output as Output | undefined;
    this.signal = parts.leases.signalOf(lease);
  }

  client(): Promise<KubeClient> {
    this.dependOn(topics.connection(this.cluster));
    return (this.#client ??= this.parts.connections.client(this.cluster));
  }

  /** Whether the cluster has got another credential meanwhile, which runs the order again. */
  async hasLostClient(): Promise<boolean> {
    const used = await this.#client?.catch(() => undefined);
    if (!used) return false;
    await this.parts.store.catchUp();
    return used !== (await this.parts.connections.client(this.cluster).catch(() => undefined));
  }

  /** Like `watch`, but it does not wait for the first list. */
  async open<T extends KubeObject>(type: KubeType<T>, selection?: WatchSelection<T>) {
    const { cluster, dependOn } = this;
    return this.parts.watches.open(
      { cluster, dependOn, client: await this.client() },
      type,
      selection,
    );
  }

  async watch<T extends KubeObject>(type: KubeType<T>, selection?: WatchSelection<T>) {
    const watched = await this.open(type, selection);
    await watched.ready();
    return watched;
  }

  async permit(change: string): Promise<void> {
    await this.parts.leases.confirm(this.lease);
    await this.parts.holds
      .admit(this.cluster, await this.client(), change)
      .catch((error: unknown) => {
        this.dependOn(topics.holdEnded);
        throw error;
      });
    // Marking the cluster has taken time.
    await this.parts.leases.confirm(this.lease);
  }

  async permitRevocation(): Promise<void> {
    await this.parts.leases.confirm(this.lease);
    await this.parts.holds.admit(this.cluster, await this.client()).catch(() => {});
    await this.parts.leases.confirm(this.lease);
  }

  note(
    name: ResourceName & { kind: string },
    what: { verb: string; detail: string },
  ): Promise<void> {
    return this.parts.store.write(async transaction => {
      const resource = await transaction.get(name, name);
      if (resource) await transaction.note(resource, { ...what, actor: HUB_ACTOR });
    });
  }
}

/** One of the hub's own tasks. */
export interface WorkerTask<Input, Output> extends ClusterTask<Input, Output> {
  run(input: Input, context: WorkerContext<Output>): Promise<TaskResult<Output>>;
}
