import { ResourceInput, ResourceKind, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { ReadOptions, ResourceFilter, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { isSame } from '@atoll/kube';
import { KindRegistry } from '../kinds/KindRegistry';
import { IntentWriter } from '../resources/IntentWriter';
import { Concern, DependOn } from '../scheduling/Scheduler';
import { topics } from '../scheduling/topics';
import { Store } from '../store/Store';
import { HUB_ACTOR, StoreTransaction } from '../store/StoreTransaction';

const concerning =
  (kind: string, where: NonNullable<ResourceFilter['where']>): Concern =>
  ({ before, after }) =>
    [before, after].some(each => each?.kind === kind && where(each));

const narrowed = (topic: string, { ignoreStatus }: ReadOptions) =>
  ignoreStatus ? topics.intent(topic) : topic;

/** The narrowest under which each change to the selected resources is told. */
function topicsOf(kind: string, { project, name, indexBy, keys = [] }: ResourceFilter): string[] {
  if (indexBy) return keys.map(key => topics.indexed(kind, indexBy.name, key));
  return [name === undefined ? topics.list(kind, project) : topics.named(kind, name)];
}

/**
 * A planner's view of the store. It records what was read, and takes the revision lock only
 * for a write that would change something.
 */
export class TrackedResources implements ResourceWriter {
  constructor(
    private readonly store: Store,
    private readonly registry: KindRegistry,
    private readonly dependOn: DependOn,
    /** Throws if another replica has taken the planner's work over. */
    private readonly confirm: (transaction: StoreTransaction) => Promise<void>,
  ) {}

  get<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    options: ReadOptions = {},
  ) {
    this.dependOn(narrowed(topics.resource(kind.kind, name), options));
    return this.store.get(kind, name);
  }

  list<Spec, Status>(kind: ResourceKind<Spec, Status>, filter: ResourceFilter<Spec, Status> = {}) {
    const concern = filter.where && concerning(kind.kind, filter.where);
    for (const topic of topicsOf(kind.kind, filter))
      this.dependOn(narrowed(topic, filter), concern);
    return this.store.list(kind, filter);
  }

  async put<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    input: ResourceInput<Spec>,
    options: { managedBy?: string },
  ) {
    const current = await this.get(kind, input.metadata);
    const isCurrent =
      current &&
      current.metadata.managedBy === options.managedBy &&
      isSame(
        [current.metadata, current.spec],
        [{ ...current.metadata, ...input.metadata }, input.spec],
      );
    return isCurrent ? current : this.#write(writer => writer.put(kind, input, options));
  }

  amend<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    spec: Spec,
    options?: { admit?: boolean },
  ) {
    return this.#write(writer => writer.amend(kind, name, spec, options));
  }

  note(kind: ResourceKind, name: ResourceName, what: { verb: string; detail: string }) {
    return this.#write(writer => writer.note(kind, name, what));
  }

  renew(kind: ResourceKind, name: ResourceName, detail: string) {
    return this.#write(writer => writer.renew(kind, name, detail));
  }

  atomically(work: (resources: ResourceWriter) => Promise<void>): Promise<void> {
    return this.#write(work);
  }

  async delete(
    kind: ResourceKind,
    name: ResourceName,
    options?: { release?: boolean; cascade?: boolean },
  ) {
    const current = await this.get(kind, name);
    if (!current || current.metadata.deletionTimestamp) return;
    await this.#write(writer => writer.delete(kind, name, options));
  }

  async patchStatus<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    patch: Partial<Status>,
  ) {
    const current = await this.get(kind, name);
    if (!current || isSame(current.status, { ...current.status, ...patch })) return;
    await this.#write(writer => writer.patchStatus(kind, name, patch));
  }

  #write<T>(work: (writer: IntentWriter) => Promise<T>): Promise<T> {
    return this.store.write(async transaction => {
      await this.confirm(transaction);
      return work(new IntentWriter(transaction, this.registry, HUB_ACTOR));
    });
  }
}
