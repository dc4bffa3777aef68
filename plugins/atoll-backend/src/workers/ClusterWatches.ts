import { Watched, WatchSelection } from '@atoll/backstage-plugin-atoll-node';
import {
  KubeClient,
  KubeObject,
  KubeType,
  ObjectName,
  pausedForMs,
  TerminalError,
  WatchCache,
} from '@atoll/kube';
import { sortBy } from 'lodash';
import { DependOn, Scheduler } from '../scheduling/Scheduler';

const objectTopic = (watch: string, { namespace = '', name }: ObjectName) =>
  `${watch} ${namespace}/${name}`;

/** It is not retried, since the watch runs the task again when it works. */
export class WatchError extends TerminalError {}

export interface WatchedObjects<T extends KubeObject> extends Watched<T> {
  /** Resolves after the first list, and rejects for as long as the watch fails. */
  ready(): Promise<void>;
  /** The last state of an object that was deleted while it was paused. */
  deletedInPause(name: ObjectName): KubeObject | undefined;
}

interface Watch {
  /** Begins the topics of its objects. It is short, since a fleet has a hundred thousand of those. */
  tag: string;
  client: KubeClient;
  cache: WatchCache;
  deletedInPause?: Map<string, KubeObject>;
  /** It has listed, failed or stopped. */
  tried: PromiseWithResolvers<void>;
}

function stop({ cache, tried }: Watch): void {
  cache.stop();
  tried.resolve();
}

/** Shares one watch among all tasks that look at a collection, and ends it after the last. */
export class ClusterWatches {
  readonly #watches = new Map<string, Watch>();
  #made = 0;

  constructor(private readonly scheduler: Pick<Scheduler, 'wake' | 'whenUnused'>) {}

  open<T extends KubeObject>(
    { cluster, client, dependOn }: { cluster: string; client: KubeClient; dependOn: DependOn },
    { apiVersion, kind }: KubeType<T>,
    selection: WatchSelection<T> = {},
  ): WatchedObjects<T> {
    const { namespace, labelSelector, fieldSelector, metadataOnly, indexBy, essenceOf } = selection;
    const id = [
      'watch',
      cluster,
      apiVersion,
      kind,
      namespace,
      labelSelector,
      fieldSelector,
      metadataOnly,
      indexBy?.name,
      essenceOf?.name,
    ].join('\n');
    dependOn(id);
    const options = selection as WatchSelection<KubeObject>;
    const watch = this.#watch(id, client, { apiVersion, kind }, options);
    const { tag, cache, tried } = watch;
    return {
      async ready() {
        await tried.promise;
        if (cache.failure) throw new WatchError(cache.failure.message);
        if (!cache.synced) throw new Error(`The watch of ${kind} has ended`);
      },
      get(name) {
        dependOn(objectTopic(tag, name));
        return cache.get(name) as T | undefined;
      },
      items() {
        dependOn(`${tag} items`);
        return inOrder(cache.items()) as T[];
      },
      indexed(key) {
        dependOn(`${tag} index ${key}`);
        return inOrder(cache.indexed(key)) as T[];
      },
      deletedInPause: name => watch.deletedInPause?.get(objectTopic(tag, name)),
    };
  }

  #watch(
    id: string,
    client: KubeClient,
    type: KubeType,
    options: WatchSelection<KubeObject>,
  ): Watch {
    const existing = this.#watches.get(id);
    if (existing?.client === client) return existing;
    if (existing) stop(existing);

    const cache = new WatchCache(client, type, options);
    const tag = existing?.tag ?? `w${this.#made++}`;
    const watch: Watch = { tag, client, cache, tried: Promise.withResolvers<void>() };
    let isFirst = !existing;
    cache.onState(() => {
      watch.tried.resolve();
      // Those who have waited for the first list go on by themselves.
      if (!isFirst) this.scheduler.wake(id);
      isFirst = false;
    });
    cache.onObject(object => {
      const topic = objectTopic(tag, object.metadata);
      if (pausedForMs(object) && !cache.get(object.metadata))
        (watch.deletedInPause ??= new Map()).set(topic, object);
      else watch.deletedInPause?.delete(topic);
      this.scheduler.wake(topic);
      this.scheduler.wake(`${tag} items`);
      if (options.indexBy) this.scheduler.wake(`${tag} index ${options.indexBy(object)}`);
    });
    this.#watches.set(id, watch);
    this.scheduler.whenUnused(id, () => {
      stop(watch);
      this.#watches.delete(id);
    });
    return watch;
  }
}

/** The same objects must give the same report, however their events came. */
const inOrder = (objects: KubeObject[]) =>
  sortBy(objects, ({ metadata }) => `${metadata.namespace} ${metadata.name}`);
