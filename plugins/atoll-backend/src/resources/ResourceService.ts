import {
  DeleteOptions,
  describeResource,
  HistoryEntry,
  parseResource,
  Resource,
  ResourceName,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { ClusterClients, KindRegistration } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError, InputError, NotAllowedError, NotFoundError } from '@backstage/errors';
import { Access } from '../access/Access';
import { forbidWrite, mayRead } from '../access/roleRules';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { StoreReader } from '../store/StoreReader';
import { StoreTransaction } from '../store/StoreTransaction';
import { deletionWarning } from './deletionWarning';
import { IntentWriter } from './IntentWriter';
import { isSame } from './nextResource';

export interface ResourceParts {
  store: Store;
  registry: KindRegistry;
  connections: ClusterClients;
}

function deny(reason: string | undefined): void {
  if (reason) throw new NotAllowedError(reason);
}

/** What one caller can do with one kind. Every kind gets this from the core. */
export class ResourceService {
  constructor(
    private readonly hub: ResourceParts,
    private readonly registration: KindRegistration,
    private readonly access: Access,
  ) {}

  async list(project?: string): Promise<Resource[]> {
    const { kind } = this.registration;
    await this.access.require(kind, 'read');
    const items = await this.hub.store.list(kind, kind.scope === 'project' ? { project } : {});
    return items
      .filter(item => mayRead(this.access.caller, this.registration, item))
      .filter(item => !project || !kind.projectOf || kind.projectOf(item) === project);
  }

  async get(name: ResourceName): Promise<Resource> {
    await this.access.require(this.registration.kind, 'read');
    return this.#readable(this.hub.store, name);
  }

  /** Only admins and auditors see the history of earlier resources of the same name. */
  async history(name: ResourceName): Promise<HistoryEntry[]> {
    await this.access.require(this.registration.kind, 'read');
    const entries = await this.hub.store.history(this.registration.kind, name);
    if (this.access.caller.platformRole && entries.length) return entries;
    const { uid } = (await this.#readable(this.hub.store, name)).metadata;
    return entries.filter(entry => entry.after?.metadata.uid === uid);
  }

  async write(body: unknown, { dryRun = false, createOnly = false }): Promise<WriteResult> {
    return this.hub.store.write(await this.prepareWrite(body, { createOnly }), { dryRun });
  }

  /** Does all that needs no lock, and returns the rest, to be run in a transaction. */
  async prepareWrite(body: unknown, { createOnly = false } = {}) {
    const { kind } = this.registration;
    const input = parseResource(kind, body);
    const described = describeResource(kind.kind, input.metadata);
    const denials = {
      create: await this.access.denial(kind, 'create'),
      update: await this.access.denial(kind, 'update'),
    };

    return async (transaction: StoreTransaction): Promise<WriteResult> => {
      const previous = await transaction.get(kind, input.metadata);
      deny(forbidWrite(this.access.caller, this.registration, { input, previous }));
      deny(previous && !createOnly ? denials.update : denials.create);

      const { resourceVersion } = input.metadata;
      if (previous && resourceVersion && resourceVersion !== previous.metadata.resourceVersion) {
        throw new ConflictError(`${described} has changed since you read it. Read it again`);
      }
      if (previous?.metadata.deletionTimestamp) {
        throw new ConflictError(`${described} is being deleted`);
      }
      if (previous && createOnly) {
        if (isSame(previous.spec, input.spec)) return { outcome: 'unchanged', resource: previous };
        throw new ConflictError(`${described} already exists, with other settings`);
      }
      return this.#writer(transaction).write(kind, input, previous);
    };
  }

  async delete(name: ResourceName, { dryRun, confirm, release, cascade }: DeleteOptions) {
    const { kind } = this.registration;
    await this.access.require(kind, 'delete');
    return this.hub.store.write(
      async transaction => {
        const previous = await this.#readable(transaction, name);
        deny(forbidWrite(this.access.caller, this.registration, { previous }));
        const dependents = await this.hub.registry.dependentsOf(previous, transaction, { cascade });
        // What blocks the deletion is named before any question, which undoes it if unanswered.
        const deleting = await this.#writer(transaction).startDeletion(previous, {
          release,
          cascade,
        });
        const warning = deletionWarning(kind, deleting, dependents);
        if (warning && !dryRun && confirm !== name.name)
          throw new InputError(`${warning}. Confirm it with its name`);
        return { ...deleting, warning, dependents: dependents.map(dependent => dependent.effect) };
      },
      { dryRun },
    );
  }

  async act(name: ResourceName, verb: string, input: unknown): Promise<Resource> {
    const { kind, actions = {} } = this.registration;
    const action = Object.hasOwn(actions, verb) ? actions[verb] : undefined;
    if (!action) throw new NotFoundError(`A ${kind.kind} has no action "${verb}"`);
    await this.access.require(kind, verb);

    const { caller } = this.access;
    const resource = await this.#readable(this.hub.store, name);
    const described = describeResource(kind.kind, name);
    deny(action.forbid(caller, resource));
    if (resource.metadata.deletionTimestamp)
      throw new ConflictError(`${described} is being deleted`);

    return action.run({
      caller,
      resource,
      input,
      client: cluster => this.hub.connections.client(cluster),
      commit: change =>
        this.hub.store.write(async transaction => {
          const current = await transaction.get(kind, name);
          if (current?.metadata.resourceVersion !== resource.metadata.resourceVersion) {
            throw new ConflictError(`${described} changed meanwhile. Look at it again`);
          }
          // Until it is reconciled again, its conditions describe the time before the action.
          const patch = { ...(await change(this.#writer(transaction))), observedGeneration: 0 };
          const next = { ...current, status: { ...current.status, ...patch } };
          return transaction.saveIntent(next, current, { verb, actor: caller.ref });
        }),
    });
  }

  #writer(transaction: StoreTransaction): IntentWriter {
    return new IntentWriter(transaction, this.hub.registry, this.access.caller.ref);
  }

  async #readable(reader: StoreReader, name: ResourceName): Promise<Resource> {
    const { caller } = this.access;
    const { kind } = this.registration;
    const described = describeResource(kind.kind, name);
    const resource = await reader.get(kind, name);
    if (resource && mayRead(caller, this.registration, resource)) return resource;

    // An outsider gets one answer for all names inside a project, taken or not.
    const isOutsider =
      name.project && !caller.platformRole && !caller.projects.some(p => p.name === name.project);
    if (!resource && !isOutsider) throw new NotFoundError(`${described} does not exist`);
    throw new NotAllowedError(`${caller.ref} has no role that may see ${described}`);
  }
}
