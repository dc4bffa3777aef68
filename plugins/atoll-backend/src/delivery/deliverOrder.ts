import { clusterKind, isGivenUp } from '@atoll/backstage-plugin-atoll-common';
import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, KubeObject, KubeType, MANAGED_LABEL } from '@atoll/kube';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { ClusterWatches, WatchedObjects } from '../reconcile/ClusterWatches';
import { DependOn } from '../reconcile/Scheduler';
import { topics } from '../reconcile/topics';
import { Store } from '../store/Store';
import { DeliveryRecord, DeliveryRecords, DeliveryTarget } from './DeliveryRecords';
import { isBinding, ObjectDelivery, Problem } from './ObjectDelivery';
import { Obstacles } from './Obstacles';
import { Rivals } from './Rivals';

/** Someone else's object is not watched, so it is looked for again after this long. */
const RECHECK_MS = 30_000;

export interface DeliveryParts {
  store: Store;
  connections: ClusterConnections;
  watches: ClusterWatches;
  records: DeliveryRecords;
  rivals: Rivals;
}

export interface DeliveryOrder {
  target: DeliveryTarget;
  wanted: WantedObject[];
  /** Whether an unwanted object that holds users' data is deleted, rather than released. */
  deleteData: boolean;
}

/** Forgets what stays on a cluster that is leaving, and returns the other records. */
async function spareForDeparture({ store, records }: DeliveryParts, target: DeliveryTarget) {
  const recorded = await records.list(target);
  const cluster = await store.get(clusterKind, { name: target.cluster });
  const stays = (record: DeliveryRecord) =>
    isGivenUp(cluster) || (record.outlastsAtoll && cluster?.metadata.deletionMode === 'release');
  for (const record of recorded.filter(stays)) await records.forget(target, record);
  return recorded.filter(record => !stays(record));
}

/** Makes the wanted objects so on one cluster, in order, and then takes back the others. */
export async function deliverOrder(
  parts: DeliveryParts,
  { target, wanted, deleteData }: DeliveryOrder,
  dependOn: DependOn,
): Promise<Problem & { done: boolean; requeueAfterMs?: number }> {
  let recorded;
  if (!wanted.length) {
    dependOn(topics.resource(clusterKind.kind, { name: target.cluster }));
    recorded = await spareForDeparture(parts, target);
    if (!recorded.length) return { done: true };
  }

  const observe = (type: KubeType) =>
    parts.watches.observe(dependOn, target.cluster, type, { labelSelector: MANAGED_LABEL });
  const seen: WatchedObjects<KubeObject>[] = [];
  for (const { manifest } of wanted) seen.push(await observe(manifest));
  const namespaces = await observe(builtinTypes.namespace);
  const unknown = [namespaces, ...seen].find(each => !each.synced && !each.error);
  if (wanted.length && (namespaces.error ?? unknown))
    return { done: false, error: namespaces.error };

  recorded ??= await parts.records.list(target);
  const unwanted = new Map(recorded.map(each => [describeObject(each), each]));
  const delivery = new ObjectDelivery(
    parts,
    target,
    await parts.connections.client(target.cluster),
  );
  const obstacles = new Obstacles();

  for (const [index, object] of wanted.entries()) {
    const { manifest } = object;
    const { kind, metadata } = manifest;
    const record = unwanted.get(describeObject(manifest));
    unwanted.delete(describeObject(manifest));
    const home = kind === 'Namespace' ? metadata.name : metadata.namespace;
    const namespace = home ? namespaces.get({ name: home }) : undefined;
    if (namespace && delivery.applier.isPaused(namespace)) obstacles.notePause(namespace);

    const watch = seen[index];
    const known = {
      cached: watch?.get(metadata),
      deleted: watch?.deletedInPause(metadata),
      record,
    };
    const found =
      obstacles.before(manifest) ??
      (watch?.error
        ? { error: watch.error }
        : await delivery.ensure(object, known).catch(obstacles.toProblem));
    if (!found) continue;
    obstacles.note(object, found, { hasHome: Boolean(namespace) });
    if (record && isBinding(manifest))
      await delivery.narrow(object, record).catch(obstacles.toProblem);
  }

  const home = recorded.find(each => each.kind === 'Namespace' && (each.holdsData ?? each.isKept));
  const endsAccess = recorded.some(isBinding) && !wanted.some(each => isBinding(each.manifest));
  if (home && endsAccess && !deleteData) await delivery.unbind(home.metadata.name);

  for (const record of [...unwanted.values()].sort((a, b) => +isBinding(b) - +isBinding(a))) {
    if (obstacles.isPaused && !isBinding(record)) continue;
    (await observe(record)).get(record.metadata);
    const found = await delivery.takeBack(record, deleteData).catch(obstacles.toProblem);
    if (found) obstacles.note({ manifest: record }, found, { hasHome: true });
  }
  const problem = obstacles.conclude();
  const recheckMs = obstacles.hasAny ? RECHECK_MS : undefined;
  return {
    ...problem,
    done: !problem,
    requeueAfterMs: delivery.applier.resumeAfterMs ?? recheckMs,
  };
}
