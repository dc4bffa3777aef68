import {
  describeResource,
  parseResource,
  Resource,
  ResourceInput,
  ResourceKind,
  ResourceName,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome, ResourceFilter, ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { isSame } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { KindRegistry } from '../kinds/KindRegistry';
import { StoreTransaction } from '../store/StoreTransaction';
import { nextResource, Writer } from './nextResource';

/** Changes intent inside one transaction: admission, the write and its history. No roles. */
export class IntentWriter implements ResourceWriter {
  constructor(
    private readonly transaction: StoreTransaction,
    private readonly registry: KindRegistry,
    private readonly actor: string,
  ) {}

  get<Spec, Status>(kind: ResourceKind<Spec, Status>, name: ResourceName) {
    return this.transaction.get(kind, name);
  }

  list<Spec, Status>(kind: ResourceKind<Spec, Status>, filter?: ResourceFilter<Spec, Status>) {
    return this.transaction.list(kind, filter);
  }

  /** `verified` contains status fields that Atoll has checked for itself, which admission sees. */
  async write<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    input: ResourceInput<Spec>,
    previous: Resource<Spec, Status> | undefined,
    options: Omit<Writer, 'actor'> & { verified?: Partial<Status>; verb?: string } = {},
  ): Promise<WriteResult<Resource<Spec, Status>>> {
    const { actor } = this;
    const { managedBy, source, verified, verb = previous ? 'update' : 'create' } = options;
    const next = nextResource(kind, input, previous, { actor, managedBy, source });
    if (previous && !verified && isSame(next, previous)) {
      return { outcome: 'unchanged', resource: previous };
    }

    // Labels and annotations pass without admission, so nothing stands in the way of a pause.
    if (verified || next.metadata.generation !== previous?.metadata.generation) {
      if (previous?.metadata.deletionTimestamp) {
        throw new ConflictError(`${describeResource(kind, input.metadata)} is being deleted`);
      }
      await this.registry.admit(kind, { input, previous, verified }, this.transaction);
    }
    const resource = await this.transaction.saveIntent(
      {
        ...next,
        status: { ...next.status, ...(verified && { ...verified, observedGeneration: 0 }) },
      },
      previous,
      { verb, actor },
    );
    return { outcome: previous ? 'configured' : 'created', resource };
  }

  /** Asking again may turn a deletion into a release, but never the other way. */
  async startDeletion(
    resource: Resource,
    { release: asked = false, cascade = false } = {},
  ): Promise<Resource> {
    const { kind, metadata } = resource;
    const release = asked || Boolean(this.registry.find(kind)?.isOnlyReleased?.(resource));
    if (metadata.deletionTimestamp && (!release || metadata.deletionMode === 'release')) {
      return resource;
    }
    const blockers = await this.registry.blockersOf(resource, this.transaction, { release });
    if (blockers.length) {
      throw new ConflictError(
        `${describeResource(kind, metadata)} is still in use: ${listSome(blockers)}`,
      );
    }
    for (const dependent of await this.registry.dependentsOf(resource, this.transaction, {
      cascade,
      release,
    })) {
      await dependent.detach(this);
    }
    const deleting: Resource['metadata'] = {
      ...metadata,
      deletionTimestamp: metadata.deletionTimestamp ?? new Date().toISOString(),
      deletionMode: release ? 'release' : 'delete',
      deletionCascades: (cascade && !release) || undefined,
    };
    return this.transaction.saveIntent({ ...resource, metadata: deleting }, resource, {
      verb: 'delete',
      detail: release ? 'Released: its data stays' : undefined,
      actor: this.actor,
    });
  }

  async put<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    input: ResourceInput<Spec>,
    { managedBy }: { managedBy?: string },
  ): Promise<Resource<Spec, Status>> {
    const previous = await this.get(kind, input.metadata);
    if (previous?.metadata.deletionTimestamp) return previous;
    if (previous && previous.metadata.managedBy !== managedBy) {
      throw new ConflictError(
        `${describeResource(kind.kind, input.metadata)} already exists, and was not made for ${managedBy}`,
      );
    }
    // An admin's labels and annotations, such as a pause, stay.
    const { labels, annotations } = previous?.metadata ?? {};
    const metadata = { labels, annotations, ...input.metadata };
    const parsed = parseResource(kind, { metadata, spec: input.spec });
    return (await this.write(kind, parsed, previous, { managedBy })).resource;
  }

  async amend<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    spec: Spec,
    { admit = false } = {},
  ) {
    const previous = await this.get(kind, name);
    if (!previous || isSame(spec, previous.spec)) return;
    const write = { input: { metadata: previous.metadata, spec }, previous };
    if (admit) await this.registry.admit(kind.kind, write, this.transaction);
    const metadata = { ...previous.metadata, generation: previous.metadata.generation + 1 };
    await this.transaction.saveIntent({ ...previous, metadata, spec }, previous, {
      verb: 'update',
      actor: this.actor,
    });
  }

  async note(kind: ResourceKind, name: ResourceName, what: { verb: string; detail: string }) {
    const resource = await this.get(kind, name);
    if (resource) await this.transaction.note(resource, { ...what, actor: this.actor });
  }

  async renew(kind: ResourceKind, name: ResourceName, detail: string) {
    const previous = await this.get(kind, name);
    if (!previous) return;
    const metadata = { ...previous.metadata, generation: previous.metadata.generation + 1 };
    const by = { verb: 'update', actor: this.actor, detail };
    await this.transaction.saveIntent({ ...previous, metadata }, previous, by);
  }

  atomically(work: (resources: ResourceWriter) => Promise<void>): Promise<void> {
    return work(this);
  }

  async delete(
    kind: ResourceKind,
    name: ResourceName,
    options?: { release?: boolean; cascade?: boolean },
  ) {
    const resource = await this.get(kind, name);
    if (resource && !resource.metadata.deletionTimestamp) {
      await this.startDeletion(resource, options);
    }
  }

  async patchStatus<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    patch: Partial<Status>,
  ): Promise<void> {
    const resource = await this.get(kind, name);
    if (!resource) return;
    const status = { ...resource.status, ...patch };
    if (!isSame(status, resource.status))
      await this.transaction.saveStatus({ ...resource, status });
  }
}
