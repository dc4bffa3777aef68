import {
  DeleteOptions,
  Deletion,
  describeResource,
  HistoryEntry,
  ListQuery,
  refuse,
  Resource,
  ResourceName,
  ResourcePage,
  roleIn,
  UnconfirmedError,
  WriteOptions,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { KindRegistration } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError, NotAllowedError, NotFoundError } from '@backstage/errors';
import { Access, AccessDenied } from '../access/Access';
import { allowedVerbs } from '../access/allowedVerbs';
import { forbidWrite, mayRead } from '../access/roleRules';
import { readHistory } from '../history/readHistory';
import { keyColumns } from '../store/rows';
import { StoreReader } from '../store/StoreReader';
import { StoreTransaction } from '../store/StoreTransaction';
import { deletionWarning } from './deletionWarning';
import { IntentWriter } from './IntentWriter';
import { listingOf, partOf } from './listingOf';
import { writeOne } from './prepareWrite';
import { requestContext, ResourceParts } from './requestContext';

const own = <T>(record: Record<string, T> = {}, key: string) =>
  Object.hasOwn(record, key) ? record[key] : undefined;

/** What one caller can do with one kind. Every kind gets this from the core. */
export class ResourceService {
  constructor(
    private readonly parts: ResourceParts,
    private readonly registration: KindRegistration,
    private readonly access: Access,
  ) {}

  async page({ project, may, verbs: withVerbs, ...query }: ListQuery): Promise<ResourcePage> {
    let all = await this.#list(project);
    const verbsOf = may || withVerbs ? await this.#verbsOf() : undefined;
    const { kind } = this.registration;
    if (may && verbsOf) {
      const candidates = listingOf(kind, all).page({ filter: query.filter }).items;
      const allowed = await Promise.all(candidates.map(verbsOf));
      all = candidates.filter((_, index) => allowed[index]?.includes(may));
    }
    const page = listingOf(kind, all).page(query);
    if (!withVerbs || !verbsOf) return page;
    const verbs = page.items.map(async item => [item.metadata.uid, await verbsOf(item)] as const);
    return { ...page, verbs: Object.fromEntries(await Promise.all(verbs)) };
  }

  async verbs(name: ResourceName): Promise<string[]> {
    return (await this.#verbsOf())(await this.get(name));
  }

  #verbsOf() {
    return allowedVerbs(this.registration, this.access, requestContext(this.parts, this.access));
  }

  async #list(project?: string): Promise<readonly Resource[]> {
    const { kind } = this.registration;
    const policy = await this.access.policy(kind, 'read');
    if (policy()) throw new NotAllowedError(policy());
    const items =
      (await this.#readLive()) ??
      this.parts.store.cache.list(kind.kind, kind.scope === 'project' ? { project } : {});
    const { caller } = this.access;
    const narrows = project && kind.projectOf;
    const shows = (item: Resource) =>
      mayRead(caller, this.registration, item) && (!narrows || narrows(item) === project);
    const seen =
      caller.platformRole && !narrows ? items : partOf(items, { caller, project }, shows);
    return policy.allowsAll ? seen : seen.filter(item => !policy(item));
  }

  async get(name: ResourceName): Promise<Resource> {
    const resource = await this.#readable(this.parts.store, name);
    await this.access.require(this.registration.kind, 'read', resource);
    return resource;
  }

  /** Only admins and auditors see refusals, and the history of earlier resources of the same name. */
  async history(name: ResourceName): Promise<HistoryEntry[]> {
    const { kind } = this.registration;
    const key = keyColumns(kind.kind, name);
    const all = this.access.caller.platformRole ? await readHistory(this.parts.store, key) : [];
    const latest = all.flatMap(entry => entry.after ?? entry.before ?? [])[0];
    if (!latest)
      return readHistory(this.parts.store, { ...key, uid: (await this.get(name)).metadata.uid });
    await this.access.require(kind, 'read', latest);
    return all;
  }

  async view(name: ResourceName, viewName: string, query: unknown): Promise<unknown> {
    const view = own(this.registration.views, viewName);
    if (!view)
      throw new NotFoundError(`A ${this.registration.kind.kind} has no view "${viewName}"`);
    return view.read(await this.get(name), requestContext(this.parts, this.access), query);
  }

  write(body: unknown, options: WriteOptions & { createOnly?: boolean }): Promise<WriteResult> {
    return writeOne(this.parts, this.registration, this.access, body, options);
  }

  async delete(
    name: ResourceName,
    { dryRun, confirm, release, cascade }: DeleteOptions,
  ): Promise<Deletion> {
    const { kind } = this.registration;
    if (this.registration.readAll)
      this.#deny(name, forbidWrite(this.access.caller, this.registration, {}));
    const policy = await this.access.policy(kind, 'delete');
    return this.parts.store.write(
      async transaction => {
        const previous = await this.#readable(transaction, name);
        this.#deny(
          name,
          forbidWrite(this.access.caller, this.registration, { previous }) ?? policy(previous),
        );
        const dependents = await this.parts.registry.dependentsOf(previous, transaction, {
          cascade,
          release,
        });
        // What blocks the deletion is named before any question, which undoes it if unanswered.
        const deleting = await this.#writer(transaction).startDeletion(previous, {
          release,
          cascade,
        });
        const warning = deletionWarning(this.registration, deleting, dependents);
        if (warning && !dryRun && confirm !== name.name)
          throw new UnconfirmedError([{ name: name.name, warning }]);
        return { ...deleting, warning, dependents: dependents.map(dependent => dependent.effect) };
      },
      { dryRun },
    );
  }

  async act(
    name: ResourceName,
    verb: string,
    input: unknown,
    { dryRun = false } = {},
  ): Promise<Resource> {
    const { kind, actions } = this.registration;
    const action = own(actions, verb);
    if (!action) throw new NotFoundError(`A ${kind.kind} has no action "${verb}"`);
    if (dryRun && !action.hasDryRun) refuse('dryRun', `${verb} has no dry run`);

    const context = requestContext(this.parts, this.access);
    const resource = await this.#readable(this.parts.store, name);
    const described = describeResource(kind.kind, name);
    this.#deny(name, await action.forbid(context, resource));
    await this.access.require(kind, verb, resource);
    if (resource.metadata.deletionTimestamp)
      throw new ConflictError(`${described} is being deleted`);

    return action.run({
      ...context,
      resource,
      input,
      commit: (change, detail) =>
        this.parts.store.write(
          async transaction => {
            const before = await transaction.get(kind, name);
            if (before?.metadata.resourceVersion !== resource.metadata.resourceVersion) {
              throw new ConflictError(`${described} changed meanwhile. Look at it again`);
            }
            // Until it is reconciled again, its conditions describe the time before the action.
            const patch = { ...(await change(this.#writer(transaction))), observedGeneration: 0 };
            const current = (await transaction.get(kind, name)) ?? before;
            const next = { ...current, status: { ...current.status, ...patch } };
            return transaction.saveIntent(next, current, {
              verb,
              detail,
              actor: context.caller.ref,
            });
          },
          { dryRun },
        ),
    });
  }

  #readLive(): Promise<Resource[]> | undefined {
    const { registration, access } = this;
    // Reading may ask a cluster, whose errors are not for those who would see nothing.
    const mayReadSome =
      access.caller.platformRole ?? registration.alsoReadableBy ?? registration.kind.projectOf;
    if (registration.readAll && !mayReadSome) return Promise.resolve([]);
    return registration.readAll?.(requestContext(this.parts, access));
  }

  #writer(transaction: StoreTransaction): IntentWriter {
    return new IntentWriter(transaction, this.parts.registry, this.access.caller.ref);
  }

  #deny(name: ResourceName, reason: string | undefined): void {
    if (reason) throw new AccessDenied(this.registration.kind, name, reason);
  }

  async #readable(reader: StoreReader, name: ResourceName): Promise<Resource> {
    const { caller } = this.access;
    const { kind } = this.registration;
    const described = describeResource(kind.kind, name);
    const live = reader === this.parts.store ? await this.#readLive() : undefined;
    const resource = live
      ? live.find(each => each.metadata.name === name.name)
      : await reader.get(kind, name);
    if (resource && mayRead(caller, this.registration, resource)) return resource;

    // Others get one answer for all names, taken or not.
    const mayKnowNames =
      caller.platformRole ??
      (name.project ? roleIn(caller, name.project) : 'publicFacts' in this.registration);
    if (!resource && mayKnowNames) throw new NotFoundError(`${described} does not exist`);
    const next =
      kind.projectOf || name.project
        ? ". The project's owner, whom the catalog names, can give one"
        : '';
    throw new AccessDenied(
      kind,
      name,
      `${caller.ref} has no role that may see ${described}${next}`,
    );
  }
}
