import {
  Resource,
  ResourceInput,
  ResourceKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';

export interface ReadOptions {
  /** A planner then does not run again for a change of status alone. */
  ignoreStatus?: boolean;
}

/** A named function that gives the keys under which a resource is found. The hub keeps an index for it. */
export type ResourceIndex<Spec = unknown, Status = unknown> = {
  keysOf(resource: Resource<Spec, Status>): readonly string[];
}['keysOf'];

export interface ResourceFilter<Spec = unknown, Status = unknown> extends ReadOptions {
  project?: string;
  /** Without `project`, those of this name in every project. Unlike `where`, it reads no others. */
  name?: string;
  /** Those for which `indexBy` gives one of the `keys`. This too reads no others. */
  indexBy?: ResourceIndex<Spec, Status>;
  keys?: readonly string[];
  /** A planner then runs again only for a change of one that this is true for, before or after. */
  where?(resource: Resource<Spec, Status>): boolean;
}

/** What it gives is frozen, and shared with all other readers. */
export interface ResourceReader {
  get<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    options?: ReadOptions,
  ): Promise<Resource<Spec, Status> | undefined>;

  /** Includes resources that are being deleted. */
  list<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    filter?: ResourceFilter<NoInfer<Spec>, NoInfer<Status>>,
  ): Promise<Resource<Spec, Status>[]>;
}

/** Writes on Atoll's own behalf. They skip roles, but pass admission and enter the history. */
export interface ResourceWriter extends ResourceReader {
  /**
   * Creates or updates a resource. With `managedBy`, people cannot change it, and that tells them why not.
   * While an earlier resource of that name is being deleted, that one is returned instead.
   */
  put<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    input: ResourceInput<Spec>,
    options: { managedBy?: string },
  ): Promise<Resource<Spec, Status>>;

  /**
   * Changes a person's spec, and leaves them its author. Without `admit` it skips admission, which
   * suits narrowing a spec after something that it names has gone.
   */
  amend<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    spec: NoInfer<Spec>,
    options?: { admit?: boolean },
  ): Promise<void>;

  /** Runs `work` while no other write can, so that what it reads stays true. */
  atomically(work: (resources: ResourceWriter) => Promise<void>): Promise<void>;

  /** Starts a deletion, unless the resource is gone or going. */
  delete(
    kind: ResourceKind,
    name: ResourceName,
    options?: { release?: boolean; cascade?: boolean },
  ): Promise<void>;
  /** Adds to a resource's history what happened to it elsewhere. */
  note(
    kind: ResourceKind,
    name: ResourceName,
    what: { verb: string; detail: string },
  ): Promise<void>;
  /** Starts a new generation of the same spec, since it has come to mean something else. */
  renew(kind: ResourceKind, name: ResourceName, detail: string): Promise<void>;

  /** Sets the given top-level fields of a status. `undefined` removes one. */
  patchStatus<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    name: ResourceName,
    patch: Partial<Status>,
  ): Promise<void>;
}
