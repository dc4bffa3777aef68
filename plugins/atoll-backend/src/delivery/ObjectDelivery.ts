import { projectKind } from '@atoll/backstage-plugin-atoll-common';
import {
  DeliveryState,
  IMPORTABLE_ANNOTATION,
  parseResourceKey,
  ResourceReader,
  TaskContext,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
import {
  Applier,
  builtinTypes,
  describeObject,
  ForeignObjectError,
  hashOf,
  HUB_MANAGER,
  isSame,
  isSubset,
  KubeClient,
  KubeCondition,
  KubeObject,
  ownerOf,
  PAUSED_UNTIL_ANNOTATION,
  pausedForMs,
  RoleBinding,
} from '@atoll/kube';
import { describeWrite } from '../recovery/describeWrite';
import { DeliveryRecord, DeliveryTarget, TargetRecords } from './DeliveryRecords';
import { adoptedUid, displacedLabels, labelsToRestore } from './displacedLabels';
import { findOthersObject } from './findOthersObject';
import { lastWriterOf, Rivals } from './Rivals';
import { unbindMembers } from './unbindMembers';

/** What others add to the spec of one of these changes what it allows, and so is drift too. */
const LIMITS = ['LimitRange', 'NetworkPolicy', 'ResourceQuota'];

export type PlacedObject = WantedObject & Pick<DeliveryRecord, 'outlastsAtoll'>;

export type Problem = Pick<DeliveryState, 'error' | 'reason'>;

export const isBinding = ({ kind }: KubeObject) => kind === builtinTypes.roleBinding.kind;

/** With what the cluster says that it waits for. */
function describeDeletion(live: KubeObject & { status?: { conditions?: KubeCondition[] } }) {
  const causes = (live.kind === 'Namespace' ? (live.status?.conditions ?? []) : [])
    .filter(each => each.status === 'True')
    .map(each => each.message);
  const { finalizers = [] } = live.metadata;
  if (finalizers.length) causes.push(`It has the finalizers ${finalizers.join(', ')}`);
  return [`${describeObject(live)} is being deleted`, ...causes].join('. ');
}

const pauseOf = (object?: KubeObject) => object?.metadata.annotations?.[PAUSED_UNTIL_ANNOTATION];

const holdsData = ({ custody }: WantedObject) => custody === 'data' || custody === 'engine';

function recordOf(
  wanted: PlacedObject,
  live?: KubeObject,
  earlier?: DeliveryRecord,
): DeliveryRecord {
  const { manifest, custody, outlastsAtoll, incarnation } = wanted;
  const { name, namespace } = manifest.metadata;
  const uid = live?.metadata.uid;
  const heldData = earlier?.metadata.uid === uid && (earlier?.holdsData ?? earlier?.isKept);
  return {
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    metadata: { name, namespace, uid },
    hash: live && hashOf(manifest),
    pausedUntil: pauseOf(live),
    isKept: (!holdsData(wanted) && heldData) || undefined,
    holdsData: holdsData(wanted) || undefined,
    mayHoldData: custody === 'shell' || undefined,
    isEngineRun: custody === 'engine' || undefined,
    ...{ outlastsAtoll, incarnation },
  };
}

/** Makes single objects so on one cluster for one owner, or takes them back, and keeps the record. */
export class ObjectDelivery {
  readonly applier: Applier;

  constructor(
    private readonly parts: { store: ResourceReader; records: TargetRecords; rivals: Rivals },
    private readonly context: Pick<TaskContext, 'permit' | 'permitRevocation' | 'note'>,
    private readonly target: DeliveryTarget,
    private readonly client: KubeClient,
  ) {
    this.applier = new Applier(client, HUB_MANAGER, target.owner);
  }

  async ensure(
    wanted: PlacedObject,
    {
      cached,
      deleted,
      record,
    }: { cached?: KubeObject; deleted?: KubeObject; record?: DeliveryRecord },
  ): Promise<Problem | undefined> {
    const { manifest } = wanted;
    const { applier, target } = this;
    const described = describeObject(manifest);
    const comparison = {
      exactSpec: LIMITS.includes(manifest.kind),
      byName: wanted.custody === 'engine',
    };
    // A watch may be behind, and does not say who wrote last.
    const isCurrent = cached && applier.isCurrent(manifest, cached, comparison);
    let live = isCurrent ? cached : await this.client.get(manifest, manifest.metadata);

    const wasThere =
      holdsData(wanted) &&
      wanted.ifTaken !== 'adopt' &&
      record?.holdsData &&
      record.metadata.uid &&
      record.incarnation === wanted.incarnation;
    if (wasThere && (!live || live.metadata.deletionTimestamp)) {
      return { reason: 'DeletedOutside', error: `Someone deleted ${described} outside Atoll` };
    }
    const isAdopted = wanted.ifTaken === 'adopt' || live?.metadata.uid === adoptedUid(wanted);
    if (live && !this.#isOwn(live, record) && !isAdopted) {
      return { reason: 'NameTaken', error: new ForeignObjectError(live).message };
    }
    if (live?.metadata.deletionTimestamp) return { error: describeDeletion(live) };

    const pausedUntil = pauseOf(deleted) ?? record?.pausedUntil;
    if (!live && record && pausedUntil && applier.isPausedUntil(pausedUntil)) {
      await this.parts.records.save({ ...record, pausedUntil });
      const error = `${described} was deleted while paused, and stays away until ${pausedUntil}`;
      return { reason: 'Paused', error };
    }

    const displaced = displacedLabels(wanted, live, record?.displacedLabels);
    if (!live || !(isCurrent || applier.isCurrent(manifest, live, comparison))) {
      if (live && applier.isPaused(live))
        return { reason: 'Paused', error: `${described} differs, and is paused` };
      const isDrift =
        record?.hash === hashOf(manifest) && record.incarnation === wanted.incarnation;
      const writer = live && lastWriterOf(live, HUB_MANAGER);
      if (
        isDrift &&
        !this.parts.rivals.mayRepair(`${target.cluster} ${described} ${record.hash}`, writer)
      ) {
        return {
          reason: 'Conflict',
          error: `${writer} keeps changing ${described}, and Atoll does not fight it. Take those fields out of one of the two`,
        };
      }
      const intent = { ...(record ?? recordOf(wanted)), displacedLabels: displaced };
      if (!isSame(intent, record)) await this.parts.records.save(intent);
      const cause = live ? `an edit${writer ? ` by ${writer}` : ''}` : 'its deletion';
      await this.context.permit(
        describeWrite(manifest, live) + (!live && record?.metadata.uid ? ' again' : ''),
      );
      live = await applier.write(manifest, comparison);
      if (isDrift)
        await this.#note('repair', `Restored ${described} on ${target.cluster} after ${cause}`);
    }
    const next = { ...recordOf(wanted, live, record), displacedLabels: displaced };
    if (!isSame(next, record)) await this.parts.records.save(next);
    return undefined;
  }

  /** Takes from a binding those whom a change has left out, where it cannot be written whole. */
  async narrow({ manifest }: WantedObject, record: DeliveryRecord): Promise<void> {
    if (record.hash === hashOf(manifest)) return;
    const live = await this.client.get(builtinTypes.roleBinding, manifest.metadata);
    if (!live?.subjects || !this.#isOwn(live, record)) return;
    const wanted = (manifest as RoleBinding).subjects ?? [];
    const subjects = live.subjects.filter(each => wanted.some(other => isSubset(other, each)));
    const metadata = { resourceVersion: live.metadata.resourceVersion };
    if (subjects.length === live.subjects.length) return;
    await this.context.permitRevocation();
    await this.client.mergePatch(live, { metadata, subjects });
  }

  /** Ends the access that members gave themselves in a namespace that Atoll is letting go of. */
  async unbind(namespace: string, since?: string): Promise<void> {
    const { owner, cluster } = this.target;
    await this.context.permitRevocation();
    await unbindMembers(this.client, { namespace, owner, since }, detail =>
      this.#note('unbind', `${detail} on ${cluster}, which Atoll did not make`),
    );
  }

  /** Says why the object is still there, or nothing once it is gone or released. */
  async takeBack(record: DeliveryRecord, deleteData: boolean): Promise<Problem | undefined> {
    const live = await this.client.get(record, record.metadata);
    if (live && this.#isOwn(live, record)) {
      const { name } = live.metadata;
      const other =
        record.mayHoldData && !record.isKept && (await findOthersObject(this.client, name));
      const keep = record.isKept ?? (Boolean(other) || (record.holdsData && !deleteData));
      // A project's admins can pause their own bindings.
      if (!keep && !record.holdsData && (isBinding(live) || !pausedForMs(live))) {
        await this.context.permitRevocation();
        await this.client.delete(live);
        return void (await this.parts.records.forget(record));
      }
      if (!pausedForMs(live) && (keep || !live.metadata.deletionTimestamp))
        await this.context.permit(`${keep ? 'Release' : 'Delete'} ${describeObject(live)}`);
      const left = {
        annotations: live.kind === 'Namespace' ? await this.#offerToProject() : undefined,
        labels: labelsToRestore(record.displacedLabels),
      };
      const release = () =>
        record.isEngineRun ? this.applier.unmark(live) : this.applier.release(live, left);
      if (!(await (keep ? release() : this.applier.delete(live)))) {
        return { reason: 'Paused', error: `${describeObject(live)} is paused` };
      }
      if (record.holdsData && !keep) return { error: describeDeletion(live) };
      if (other)
        await this.#note(
          'release',
          `Left ${describeObject(live)} on ${this.target.cluster}, since it holds ${other}`,
        );
    }
    await this.parts.records.forget(record);
    return undefined;
  }

  /** It goes by the UID, since a later project of the same name is another team. */
  async #offerToProject(): Promise<Record<string, string> | undefined> {
    const { project: name } = parseResourceKey(this.target.owner);
    const project = name ? await this.parts.store.get(projectKind, { name }) : undefined;
    return project && { [IMPORTABLE_ANNOTATION]: project.metadata.uid };
  }

  /** The recorded UID proves it even if someone stripped the object's marks. */
  #isOwn(live: KubeObject, record?: DeliveryRecord): boolean {
    return ownerOf(live) === this.target.owner || live.metadata.uid === record?.metadata.uid;
  }

  #note(verb: string, detail: string): Promise<void> {
    return this.context.note(parseResourceKey(this.target.owner), { verb, detail });
  }
}
