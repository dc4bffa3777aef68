import { clusterKind, isGivenUp } from '@atoll/backstage-plugin-atoll-common';
import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, KubeObject, KubeType, MANAGED_LABEL } from '@atoll/kube';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { ClusterWatches, WatchedObjects } from '../reconcile/ClusterWatches';
import { DependOn } from '../reconcile/Scheduler';
import { topics } from '../reconcile/topics';
import { WriteHeldError } from '../recovery/WriteFence';
import { Store } from '../store/Store';
import { DeliveryRecord, DeliveryRecords, DeliveryTarget } from './DeliveryRecords';
import { ObjectDelivery, Problem } from './ObjectDelivery';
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
  const needed = wanted.length ? [...seen, namespaces] : [];
  const unknown = needed.find(each => each.error) ?? needed.find(each => !each.synced);
  if (unknown) return { done: false, error: unknown.error };

  recorded ??= await parts.records.list(target);
  const unwanted = new Map(recorded.map(each => [describeObject(each), each]));
  const delivery = new ObjectDelivery(
    parts,
    target,
    await parts.connections.client(target.cluster),
  );
  let problem: Problem | undefined;
  let recheckMs: number | undefined;
  // It goes on during a hold, so that the admin sees every write that waits.
  const unlessHeld = (error: unknown): Problem => {
    if (!(error instanceof WriteHeldError)) throw error;
    recheckMs = RECHECK_MS;
    return { reason: 'Paused', error: error.message };
  };
  const outcome = () => ({
    ...problem,
    done: !problem,
    requeueAfterMs: delivery.applier.resumeAfterMs ?? recheckMs,
  });

  for (const [index, object] of wanted.entries()) {
    const name = describeObject(object.manifest);
    const { kind, metadata } = object.manifest;
    const home = kind === 'Namespace' ? metadata.name : metadata.namespace;
    const namespace = home ? namespaces.get({ name: home }) : undefined;
    if (namespace && delivery.applier.isPaused(namespace)) {
      const error = `${describeObject(namespace)} is paused, with all that is in it`;
      problem = { reason: 'Paused', error };
      return outcome();
    }
    const found = await delivery
      .ensure(object, {
        cached: seen[index]?.get(metadata),
        deleted: seen[index]?.deletedInPause(metadata),
        record: unwanted.get(name),
      })
      .catch(unlessHeld);
    unwanted.delete(name);
    if (found) recheckMs = RECHECK_MS;
    if (!found || (found.reason === 'NameTaken' && object.unlessPresent)) continue;
    problem ??= found;
    // What follows may be inside it, or rely on it.
    if (found.reason === 'NameTaken' || found.reason === 'DeletedOutside') return outcome();
  }
  for (const record of unwanted.values()) {
    (await observe(record)).get(record.metadata);
    problem = (await delivery.takeBack(record, deleteData).catch(unlessHeld)) ?? problem;
  }
  return outcome();
}
