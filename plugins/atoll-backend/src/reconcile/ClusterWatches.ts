import { Observation } from '@atoll/backstage-plugin-atoll-node';
import {
  KubeClient,
  KubeObject,
  KubeType,
  messageOf,
  ObjectName,
  Selection,
  WatchCache,
} from '@atoll/kube';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { DependOn, Scheduler } from './Scheduler';
import { topics } from './topics';

const objectTopic = (watch: string, { namespace = '', name }: ObjectName) =>
  `${watch} ${namespace}/${name}`;

/** Shares one watch among all tasks that look at a collection, and ends it after the last. */
export class ClusterWatches {
  readonly #watches = new Map<string, { client: KubeClient; cache: WatchCache }>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly connections: ClusterConnections,
  ) {}

  async observe<T extends KubeObject>(
    dependOn: DependOn,
    cluster: string,
    { apiVersion, kind }: KubeType<T>,
    selection: Selection = {},
  ): Promise<Observation<T>> {
    dependOn(topics.connection(cluster));
    let client;
    try {
      client = await this.connections.client(cluster);
    } catch (error) {
      return { synced: false, error: messageOf(error), get: () => undefined, items: () => [] };
    }

    const id = `watch ${JSON.stringify([cluster, apiVersion, kind, selection])}`;
    dependOn(id);
    const cache = this.#cache(id, client, { apiVersion, kind }, selection);
    return {
      synced: cache.synced,
      error: cache.failure?.message,
      get(name) {
        dependOn(objectTopic(id, name));
        return cache.get(name) as T | undefined;
      },
      items() {
        dependOn(`${id} items`);
        return cache.items() as T[];
      },
    };
  }

  stop(): void {
    for (const { cache } of this.#watches.values()) cache.stop();
  }

  #cache(id: string, client: KubeClient, type: KubeType, selection: Selection): WatchCache {
    const existing = this.#watches.get(id);
    if (existing?.client === client) return existing.cache;
    existing?.cache.stop();

    const cache = new WatchCache(client, type, selection)
      .onState(() => this.scheduler.wake(id))
      .onObject(({ metadata }) => {
        this.scheduler.wake(objectTopic(id, metadata));
        this.scheduler.wake(`${id} items`);
      });
    this.#watches.set(id, { client, cache });
    this.scheduler.whenUnused(id, () => {
      cache.stop();
      this.#watches.delete(id);
    });
    return cache;
  }
}
