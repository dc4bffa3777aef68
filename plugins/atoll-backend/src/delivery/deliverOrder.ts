import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Observation, WantedObject } from '@atoll/backstage-plugin-atoll-node';
import {
  Applier,
  describeObject,
  ForeignObjectError,
  KubeClient,
  KubeObject,
  MANAGED_LABEL,
  ownerOf,
} from '@atoll/kube';
import { ClusterConnections } from '../clusters/ClusterConnections';
import { ClusterWatches } from '../reconcile/ClusterWatches';
import { DependOn } from '../reconcile/Scheduler';
import { topics } from '../reconcile/topics';
import { StoreReader } from '../store/StoreReader';
import { DeliveryRecord, DeliveryRecords, DeliveryTarget } from './DeliveryRecords';

const FIELD_MANAGER = 'atoll-hub';
/** Someone else's object is not watched, so it is looked for again after this long. */
const RECHECK_MS = 30_000;

export interface DeliveryParts {
  store: StoreReader;
  connections: ClusterConnections;
  watches: ClusterWatches;
  records: DeliveryRecords;
}

export interface DeliveryOrder {
  target: DeliveryTarget;
  wanted: WantedObject[];
  /** Whether an unwanted object that holds users' data is deleted, rather than released. */
  deleteData: boolean;
}

interface Run extends DeliveryOrder {
  client: KubeClient;
  applier: Applier;
  records: DeliveryRecords;
}

/** Makes the wanted objects so on one cluster, in order, and then takes back the others. */
export async function deliverOrder(
  { store, connections, watches, records }: DeliveryParts,
  order: DeliveryOrder,
  dependOn: DependOn,
): Promise<{ done: boolean; error?: string; requeueAfterMs?: number }> {
  const { target, wanted } = order;
  const unwanted = new Map((await records.list(target)).map(each => [describeObject(each), each]));
  if (!wanted.length && unwanted.size) {
    const name = { name: target.cluster };
    dependOn(topics.resource(clusterKind.kind, name));
    const cluster = await store.get(clusterKind, name);
    const isGivenUp = !cluster || cluster.status.leftBehind;
    for (const [key, record] of unwanted) {
      if (isGivenUp || (record.outlastsAtoll && cluster.metadata.deletionMode === 'release')) {
        await records.forget(target, record);
        unwanted.delete(key);
      }
    }
  }
  if (!wanted.length && !unwanted.size) return { done: true };

  const observe = (type: KubeObject) =>
    watches.observe(dependOn, target.cluster, type, { labelSelector: MANAGED_LABEL });
  const seen: Observation<KubeObject>[] = [];
  for (const { manifest } of wanted) seen.push(await observe(manifest));
  const unknown = seen.find(each => each.error) ?? seen.find(each => !each.synced);
  if (unknown) return { done: false, error: unknown.error };

  const client = await connections.client(target.cluster);
  const applier = new Applier(client, FIELD_MANAGER, target.owner);
  const run = { ...order, client, applier, records };
  let recheckMs;
  for (const [index, object] of wanted.entries()) {
    const name = describeObject(object.manifest);
    const cached = seen[index]?.get(object.manifest.metadata);
    if (!(await ensure(run, object, cached, unwanted.get(name)))) recheckMs = RECHECK_MS;
    unwanted.delete(name);
  }

  let error;
  for (const record of unwanted.values()) {
    (await observe(record)).get(record.metadata);
    error = (await takeBack(run, record)) ?? error;
  }
  return { done: !error, error, requeueAfterMs: applier.resumeAfterMs ?? recheckMs };
}

/** Returns false if someone else's object stands in for it. */
async function ensure(
  { target, client, applier, records }: Run,
  wanted: WantedObject,
  cached: KubeObject | undefined,
  record: DeliveryRecord | undefined,
): Promise<boolean> {
  const { manifest, holdsData, unlessPresent } = wanted;
  const recordedUid = record?.metadata.uid;
  const live = cached ?? (await client.get(manifest, manifest.metadata));
  if (!live && holdsData && recordedUid) {
    throw new Error(
      `Someone deleted ${describeObject(manifest)}, and Atoll will not hide that with an empty one. Drop this cluster and add it again to start afresh`,
    );
  }
  if (live && !isOwn(live, target, record)) {
    if (unlessPresent) return false;
    throw new ForeignObjectError(live);
  }
  if (!record) await records.save(target, manifest, wanted);
  const applied = await applier.ensure(manifest, live, recordedUid);
  if (applied.metadata.uid !== recordedUid) await records.save(target, applied, wanted);
  return true;
}

/** Says why the object is still there, or nothing once it is gone or released. */
async function takeBack(run: Run, record: DeliveryRecord): Promise<string | undefined> {
  const { target, client, applier, records } = run;
  const live = await client.get(record, record.metadata);
  if (live && isOwn(live, target, record)) {
    const keep = record.holdsData && !run.deleteData;
    if (!(await (keep ? applier.release(live) : applier.delete(live)))) {
      return `${describeObject(live)} is paused`;
    }
    if (record.holdsData && !keep) return `${describeObject(live)} is being deleted`;
  }
  await records.forget(target, record);
  return undefined;
}

function isOwn(live: KubeObject, { owner }: DeliveryTarget, record?: DeliveryRecord): boolean {
  return ownerOf(live) === owner || live.metadata.uid === record?.metadata.uid;
}
