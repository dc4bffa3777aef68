import {
  DeliveryState,
  parseResourceKey,
  TaskResult,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, describeObject, KubeType, MANAGED_LABEL } from '@atoll/kube';
import { partition } from 'lodash';
import { SecretStore } from '../credentials/SecretStore';
import { Store } from '../store/Store';
import { WorkerContext, WorkerTask } from '../workers/WorkerContext';
import { DeliveryRecords } from './DeliveryRecords';
import { isBinding, ObjectDelivery } from './ObjectDelivery';
import { Obstacles } from './Obstacles';
import { Rivals } from './Rivals';
import { withSecretData } from './withSecretData';

export const DELIVER = 'deliver';

/** Someone else's object is not watched, so it is looked for again after this long. */
const RECHECK_MS = 30_000;

export interface DeliveryOrder {
  wanted: WantedObject[];
  /** Whether an unwanted object that contains users' data is deleted, rather than released. */
  deleteData?: boolean;
  /** What stays on a cluster that is leaving, and is only forgotten. */
  spare?: 'all' | 'lasting';
}

export type DeliveryReport = Omit<DeliveryState, 'cluster'>;

interface Parts {
  store: Store;
  records: DeliveryRecords;
  rivals: Rivals;
  secrets: SecretStore;
}

/** Makes the wanted objects so on one cluster, in order, and then takes back the others. */
async function deliver(
  { store, rivals, ...parts }: Parts,
  { wanted, deleteData = false, spare }: DeliveryOrder,
  context: WorkerContext<DeliveryReport>,
): Promise<TaskResult<DeliveryReport>> {
  const target = context.order;
  const records = parts.records.of(target, context.lease);
  const [spared, recorded] = partition(
    await parts.records.list(target),
    record => spare === 'all' || (spare && record.outlastsAtoll),
  );
  for (const record of spared) await records.forget(record);
  if (!wanted.length && !recorded.length) return { output: { done: true } };

  // Other tasks watch all namespaces anyway.
  const open = (type: KubeType) =>
    context.open(type, type.kind === 'Namespace' ? {} : { labelSelector: MANAGED_LABEL });
  const watches = await Promise.all(wanted.map(({ manifest }) => open(manifest)));
  const namespaces = await open(builtinTypes.namespace);
  // Taking access away waits for no watch.
  if (wanted.length) await namespaces.ready();

  const unwanted = new Map(recorded.map(each => [describeObject(each), each]));
  const delivery = new ObjectDelivery(
    { store, records, rivals },
    context,
    target,
    await context.client(),
  );
  const obstacles = new Obstacles();
  const lasting = wanted
    .filter(each => each.manifest.kind === 'Namespace' && each.custody === 'data')
    .map(each => each.manifest.metadata.name);
  for (const [index, object] of wanted.entries()) {
    const { manifest } = object;
    const { kind, metadata } = manifest;
    const record = unwanted.get(describeObject(manifest));
    unwanted.delete(describeObject(manifest));
    const home = kind === 'Namespace' ? metadata.name : metadata.namespace;
    const seen = home ? namespaces.get({ name: home }) : undefined;
    const namespace = seen?.metadata.labels?.[MANAGED_LABEL] ? seen : undefined;
    if (namespace && delivery.applier.isPaused(namespace)) obstacles.notePause(namespace);

    const watch = watches[index];
    async function ensure() {
      await watch?.ready();
      const known = { cached: watch?.get(metadata), deleted: watch?.deletedInPause(metadata) };
      const outlastsAtoll = lasting.includes(home ?? '') || undefined;
      return withSecretData(parts.secrets, manifest, filled =>
        delivery.ensure({ ...object, manifest: filled, outlastsAtoll }, { ...known, record }),
      );
    }
    const found = obstacles.before(manifest) ?? (await ensure().catch(obstacles.toProblem));
    if (!found) continue;
    obstacles.note(object, found, { hasHome: Boolean(namespace) });
    if (record && isBinding(manifest))
      await delivery.narrow(object, record).catch(obstacles.toProblem);
  }

  const home = recorded.find(each => each.kind === 'Namespace' && (each.holdsData ?? each.isKept));
  const endsAccess = recorded.some(isBinding) && !wanted.some(each => isBinding(each.manifest));
  if (home && endsAccess && !deleteData) {
    const owner = parseResourceKey(target.owner);
    await delivery.unbind(
      home.metadata.name,
      (await store.get(owner, owner))?.metadata.creationTimestamp,
    );
  }
  for (const record of [...unwanted.values()].sort((a, b) => +isBinding(b) - +isBinding(a))) {
    if (obstacles.isPaused && !isBinding(record)) continue;
    (await open(record)).get(record.metadata);
    const found = await delivery.takeBack(record, deleteData).catch(obstacles.toProblem);
    if (found) obstacles.note({ manifest: record }, found, { hasHome: true });
  }

  const problem = obstacles.conclude();
  return {
    output: { ...problem, done: !problem },
    requeueAfterMs: delivery.applier.resumeAfterMs ?? (obstacles.hasAny ? RECHECK_MS : undefined),
  };
}

export function deliverTask(
  store: Store,
  records: DeliveryRecords,
  secrets: SecretStore,
): WorkerTask<DeliveryOrder, DeliveryReport> {
  const parts = { store, records, secrets, rivals: new Rivals() };
  return { name: DELIVER, run: (order, context) => deliver(parts, order, context) };
}
