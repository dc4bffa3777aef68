import { KubeClient, KubeObject, KubeType, WatchCache, WorkQueue } from '@atoll/kube';
import { DEFAULT_CLUSTERS } from '../clusters/defaultClusters';
import type { Lab } from '../Lab';

const FINALIZER = 'lab.atoll.dev/cluster';
export const MANAGER = 'atoll-lab';

export interface Surroundings {
  lab: Lab;
  kube: KubeClient;
}

export function refuseOwnCluster(name: string): void {
  if (DEFAULT_CLUSTERS.some(each => each.name === name))
    throw new Error(`The lab has a cluster ${name} of its own`);
}

export const nameOf = ({ apiVersion, kind, metadata: { namespace, name, uid } }: KubeObject) => ({
  apiVersion,
  kind,
  metadata: { namespace, name, uid },
});

export async function writeSecret(
  kube: KubeClient,
  owner: KubeObject,
  name: string,
  stringData: object,
): Promise<void> {
  const { apiVersion, kind, metadata } = owner;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }];
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: metadata.namespace, name, ownerReferences },
    stringData,
  };
  await kube.apply(secret, MANAGER);
}

/** What both stand-in controllers do: one lab cluster for each object, which a finalizer removes. */
export class StandIn<T extends KubeObject> {
  readonly #cache: WatchCache<T>;
  readonly #queue: WorkQueue;

  constructor(
    { lab, kube }: Surroundings,
    type: KubeType<T>,
    reconcile: (object: T) => Promise<void>,
  ) {
    const done = new Map<string, string>();
    const setFinalizers = (object: T, finalizers: string[]) =>
      kube.mergePatch(object, { metadata: { finalizers } });
    this.#queue = new WorkQueue({
      maxRetryMs: 5_000,
      workersPerLane: 4,
      // `reconcile` puts its failures in the object's status, and the queue tries again.
      onError: () => {},
      async work(key) {
        const [namespace, name = ''] = key.split('/');
        const object = await kube.get(type, { namespace, name });
        if (!object) return;
        const { uid, generation, deletionTimestamp } = object.metadata;
        if (deletionTimestamp) {
          const isMade =
            lab.clusters.some(each => each.name === name) &&
            !DEFAULT_CLUSTERS.some(each => each.name === name);
          if (isMade) await lab.removeCluster(name);
          await setFinalizers(object, []);
        } else if (done.get(key) !== `${uid} ${generation}`) {
          await setFinalizers(object, [FINALIZER]);
          await reconcile(object);
          done.set(key, `${uid} ${generation}`);
        }
      },
    });
    const seen = new Map<string, number | undefined>();
    this.#cache = new WatchCache(kube, type).onObject(
      ({ metadata: { namespace, name, uid = '', generation = 0 } }) => {
        if ((seen.get(uid) ?? 0) >= generation) return;
        seen.set(uid, generation);
        this.#queue.add(`${namespace}/${name}`);
      },
    );
  }

  async stop(): Promise<void> {
    this.#cache.stop();
    await this.#queue.stop();
  }
}
