import { Observation, ObservedSelection } from '@atoll/backstage-plugin-atoll-node';
import {
  KubeClient,
  KubeObject,
  KubeType,
  messageOf,
  ObjectName,
  pausedForMs,
  WatchCache,
} from '@atoll/kube';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { DependOn, Scheduler } from './Scheduler';
import { topics } from './topics';

const objectTopic = (watch: string, { namespace = '', name }: ObjectName) =>
  `${watch} ${namespace}/${name}`;

export interface WatchedObjects<T extends KubeObject> extends Observation<T> {
  /** The last state of an object that was deleted while it was paused. */
  deletedInPause(name: ObjectName): KubeObject | undefined;
}

interface Watch {
  /** Begins the topics of its objects. It is short, since a fleet has a hundred thousand of those. */
  tag: string;
  client: KubeClient;
  cache: WatchCache;
  deletedInPause: Map<string, KubeObject>;
}

/** Shares one watch among all tasks that look at a collection, and ends it after the last. */
export class ClusterWatches {
  readonly #watches = new Map<string, Watch>();
  #made = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly connections: ClusterConnections,
  ) {}

  async observe<T extends KubeObject>(
    dependOn: DependOn,
    cluster: string,
    { apiVersion, kind }: KubeType<T>,
    selection: ObservedSelection<T> = {},
  ): Promise<WatchedObjects<T>> {
    dependOn(topics.connection(cluster));
    let client;
    try {
      client = await this.connections.client(cluster);
    } catch (error) {
      const lookups = { get: () => undefined, deletedInPause: () => undefined };
      return {
        synced: false,
        error: messageOf(error),
        items: () => [],
        indexed: () => [],
        ...lookups,
      };
    }

    const id = `watch ${JSON.stringify([cluster, apiVersion, kind, selection, selection.indexBy?.name])}`;
    dependOn(id);
    const options = selection as ObservedSelection<KubeObject>;
    const { tag, cache, deletedInPause } = this.#watch(id, client, { apiVersion, kind }, options);
    return {
      synced: cache.synced,
      error: cache.failure?.message,
      get(name) {
        dependOn(objectTopic(tag, name));
        return cache.get(name) as T | undefined;
      },
      items() {
        dependOn(`${tag} items`);
        return cache.items() as T[];
      },
      indexed(key) {
        dependOn(`${tag} index ${key}`);
        return cache.indexed(key) as T[];
      },
      deletedInPause: name => deletedInPause.get(objectTopic(tag, name)),
    };
  }

  stop(): void {
    for (const { cache } of this.#watches.values()) cache.stop();
  }

  #watch(
    id: string,
    client: KubeClient,
    type: KubeType,
    options: ObservedSelection<KubeObject>,
  ): Watch {
    const existing = this.#watches.get(id);
    if (existing?.client === client) return existing;
    existing?.cache.stop();

    const cache = new WatchCache(client, type, options);
    const tag = existing?.tag ?? `w${this.#made++}`;
    const watch = { tag, client, cache, deletedInPause: new Map<string, KubeObject>() };
    cache.onState(() => this.scheduler.wake(id));
    cache.onObject(object => {
      const topic = objectTopic(tag, object.metadata);
      if (pausedForMs(object) && !cache.get(object.metadata))
        watch.deletedInPause.set(topic, object);
      else watch.deletedInPause.delete(topic);
      this.scheduler.wake(topic);
      this.scheduler.wake(`${tag} items`);
      if (options.indexBy) this.scheduler.wake(`${tag} index ${options.indexBy(object)}`);
    });
    this.#watches.set(id, watch);
    this.scheduler.whenUnused(id, () => {
      cache.stop();
      this.#watches.delete(id);
    });
    return watch;
  }
}
