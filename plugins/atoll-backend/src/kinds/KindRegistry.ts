import { Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import {
  AddedPlanner,
  AdmissionCheck,
  AtollKindsExtensionPoint,
  ClusterTask,
  DeletionBlocker,
  Dependent,
  DependentsFinder,
  EffectsFinder,
  KindRegistration,
  ResourceReader,
  ResourceView,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { TerminalError } from '@atoll/kube';
import { NotFoundError } from '@backstage/errors';
import { Planner, withPlanner } from './withPlanner';

/** The kinds that the core and the modules registered, with the rules that they added. */
export class KindRegistry implements AtollKindsExtensionPoint {
  readonly #kinds = new Map<string, KindRegistration>();
  readonly #tasks = new Map<string, ClusterTask>();
  readonly #views = new Map<string, NonNullable<KindRegistration['views']>>();
  readonly #checks: { kind: string; run: AdmissionCheck<unknown, unknown> }[] = [];
  readonly #blockers: { kind: string; run: DeletionBlocker<unknown, unknown> }[] = [];
  readonly #finders: { kind: string; run: DependentsFinder<unknown, unknown> }[] = [];
  readonly #planners: { kind: string; run: AddedPlanner }[] = [];
  readonly #effects: { kind: string; run: EffectsFinder<unknown, unknown> }[] = [];

  addKind<Spec, Status>(registration: KindRegistration<Spec, Status>): void {
    const { kind, plural } = registration.kind;
    if (this.all().some(other => other.kind.kind === kind || other.kind.plural === plural)) {
      throw new Error(`The kind ${kind} (${plural}) is registered twice`);
    }
    this.#kinds.set(kind, {
      ...registration,
      views: Object.assign(this.#viewsOf(kind), registration.views),
    });
  }

  addView<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    name: string,
    view: ResourceView<Spec, Status>,
  ): void {
    this.#viewsOf(kind)[name] = view;
  }

  addTask<Input, Output>(task: ClusterTask<Input, Output>): void {
    const { name } = task;
    if (!/^[a-z][-a-z0-9]*$/.test(name))
      throw new Error(`The task "${name}" must be named in lower case, with hyphens`);
    if (this.#tasks.has(name)) throw new Error(`The task ${name} is registered twice`);
    this.#tasks.set(name, task);
  }

  addAdmissionCheck<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    check: AdmissionCheck<Spec, Status>,
  ): void {
    this.#checks.push({ kind, run: check as AdmissionCheck<unknown, unknown> });
  }

  addDeletionBlocker<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    blocker: DeletionBlocker<Spec, Status>,
  ): void {
    this.#blockers.push({ kind, run: blocker as DeletionBlocker<unknown, unknown> });
  }

  addDependents<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    find: DependentsFinder<Spec, Status>,
  ): void {
    this.#finders.push({ kind, run: find as DependentsFinder<unknown, unknown> });
  }

  addEditEffects<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    find: EffectsFinder<Spec, Status>,
  ): void {
    this.#effects.push({ kind, run: find as EffectsFinder<unknown, unknown> });
  }

  addPlanner<Spec, Status>(
    { kind }: ResourceKind<Spec, Status>,
    planner: AddedPlanner<Spec, Status>,
  ): void {
    this.#planners.push({ kind, run: planner });
  }

  all(): KindRegistration[] {
    return [...this.#kinds.values()];
  }

  /** Nothing for a stored resource whose module is no longer installed. */
  find(kind: string): KindRegistration | undefined {
    return this.#kinds.get(kind);
  }

  /** The kind's own, with those that other modules have added. */
  plannerOf(kind: string): Planner | undefined {
    const own = this.find(kind);
    const added = this.#planners.filter(each => each.kind === kind).map(each => each.run);
    return own && added.reduce<Planner>(withPlanner, own);
  }

  require(kind: string): KindRegistration {
    const registration = this.find(kind);
    if (registration) return registration;
    throw new NotFoundError(`The module that provides ${kind} is not installed`);
  }

  task(name: string): ClusterTask {
    const task = this.#tasks.get(name);
    if (task) return task;
    throw new TerminalError(`No module of this hub has added the task ${name}`);
  }

  byPlural(plural: string): KindRegistration {
    const found = this.all().find(({ kind }) => kind.plural === plural);
    if (found) return found;
    const known = this.all().map(({ kind }) => kind.plural);
    throw new NotFoundError(`This hub has no "${plural}". It has: ${known.sort().join(', ')}`);
  }

  async admit(kind: string, write: Write<unknown, unknown>, resources: ResourceReader) {
    await this.require(kind).admit?.(write, resources);
    for (const check of this.#checks) if (check.kind === kind) await check.run(write, resources);
  }

  async blockersOf(
    resource: Resource,
    resources: ResourceReader,
    options: { release?: boolean },
  ): Promise<string[]> {
    const blockers = [];
    for (const { kind, run } of this.#blockers) {
      if (kind === resource.kind) blockers.push(...(await run(resource, resources, options)));
    }

    return blockers;
  }

  async effectsOf(before: Resource, after: Resource, resources: ResourceReader, batch: Resource[]) {
    const effects = [];
    for (const { kind, run } of this.#effects) {
      if (kind === after.kind) effects.push(...(await run(before, after, resources, batch)));
    }
    return effects;
  }

  async dependentsOf(
    resource: Resource,
    resources: ResourceReader,
    options = {},
  ): Promise<Dependent[]> {
    const dependents = [];
    for (const { kind, run } of this.#finders) {
      if (kind === resource.kind) dependents.push(...(await run(resource, resources, options)));
    }
    return dependents;
  }

  /** A module may add a view before the kind is there, or after. */
  #viewsOf(kind: string) {
    const views = this.#views.get(kind) ?? {};
    this.#views.set(kind, views);
    return views;
  }
}
