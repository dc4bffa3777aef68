import {
  Caller,
  PublicFacts,
  Resource,
  ResourceInput,
  ResourceKind,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient, KubeType, ObjectName, WorkResult } from '@atoll/kube';
import { BackstageCredentials } from '@backstage/backend-plugin-api';
import { Readiness } from '../reconcile/Readiness';
import { ReconcileContext } from '../reconcile/ReconcileContext';
import { ResourceReader, ResourceWriter } from '../resources/ResourceAccess';

export interface Write<Spec, Status> {
  input: ResourceInput<Spec>;
  /** Missing on creation. */
  previous?: Resource<Spec, Status>;
  /** Status fields that the hub has checked for itself and stores with this write. */
  verified?: Partial<Status>;
}

/**
 * Throws to refuse a write. It runs inside the write's transaction, while no other write can, so
 * what it reads stays true. For the same reason it must not call a cluster.
 */
export type AdmissionCheck<Spec, Status> = (
  write: Write<Spec, Status>,
  resources: ResourceReader,
) => Promise<void>;

/** Names what still depends on a resource. It too runs inside the transaction. */
export type DeletionBlocker<Spec, Status> = (
  resource: Resource<Spec, Status>,
  resources: ResourceReader,
  options: { release?: boolean },
) => Promise<string[]>;

/** Something that depends on a resource, and can do without it. */
export interface Dependent {
  /** Names it, and what the deletion does to it. */
  effect: string;
  /** The caller is told of it, but need not confirm. */
  isRoutine?: boolean;
  /** Runs in the deletion's transaction, once the caller has confirmed. */
  detach(resources: ResourceWriter): Promise<void>;
}

export type DependentsFinder<Spec, Status> = (
  resource: Resource<Spec, Status>,
  resources: ResourceReader,
  options: { cascade?: boolean; release?: boolean },
) => Promise<Dependent[]>;

/**
 * What a person's edit does to other things. It runs in the edit's transaction, after the write.
 * @param batch All that they saved at once, changed or not.
 */
export type EffectsFinder<Spec, Status> = (
  before: Resource<Spec, Status>,
  after: Resource<Spec, Status>,
  resources: ResourceReader,
  batch: readonly Resource[],
) => Promise<Dependent[]>;

/** An object that allows something, and whose absence after a restore shows a revocation. */
export interface Revocable<Spec, Status> {
  type: KubeType;
  /** Where it should be. */
  placesOf(
    resource: Resource<Spec, Status>,
    resources: ResourceReader,
  ): Promise<(ObjectName & { cluster: string })[]>;
  revoke(resource: Resource<Spec, Status>, resources: ResourceWriter): Promise<void>;
}

/** Something that people should hear of. It is sent once for as long as passes go on listing it. */
export interface Notice {
  /** Tells it from the resource's other notices. */
  key: string;
  /** Users and groups. With none, it goes to the platform admins. */
  to: string[];
  title: string;
  description: string;
  /** A path in the portal. One under `/atoll/` follows Atoll's page to where the app has it. */
  link: string;
  severity?: 'high' | 'normal';
}

export interface ReconcileResult<Status> extends Readiness {
  /** Top-level fields to set. Others keep their last value. */
  status?: Partial<Status>;
  notices?: Notice[];
  requeueAfterMs?: number;
}

/** For work done while a caller waits, outside any transaction. */
export interface RequestContext {
  /** A client with Atoll's own account on that cluster. */
  client(cluster: string): Promise<KubeClient>;
  caller: Caller;
  credentials: BackstageCredentials;
  resources: ResourceReader;
  /** A warning for each entity reference that the catalog does not have. */
  checkRefs(refs: (string | undefined)[]): Promise<string[]>;
  /**
   * Puts a reference in place of each value, and gives the `secrets` for a precheck to return. A value
   * that is the same as in `previous` keeps its reference. Workers fill in those of a delivered Secret.
   */
  hideSecrets(
    values: Record<string, string>,
    previous: Record<string, string>,
  ): Promise<{ references: Record<string, string>; secrets: ReadonlyMap<string, string> }>;
}

export interface PrecheckContext extends RequestContext {
  /** A dry run of a write as the caller. It throws what that would be refused with. */
  tryWrite<Spec, Status>(
    kind: ResourceKind<Spec, Status>,
    input: ResourceInput<Spec>,
  ): Promise<Pick<WriteResult, 'warnings' | 'destroys'>>;
}

export interface Precheck<Status, Spec = never> {
  /** Stored in place of the spec that was sent. */
  spec?: Spec;
  /** Encrypted and stored with the write, by the references that stand for them in `spec`. */
  secrets?: ReadonlyMap<string, string>;
  /** Stored with the write, in its status. */
  verified?: Partial<Status>;
  warnings?: string[];
}

export interface ActionContext<Spec, Status> extends RequestContext {
  resource: Resource<Spec, Status>;
  /** The request's body, not yet checked. */
  input: unknown;
  /**
   * Runs `change` in one transaction, and records it in the history under the action's name with
   * the status fields that it returns. It is refused if the resource changed since it was read.
   */
  commit(
    change: (resources: ResourceWriter) => Promise<Partial<Status>>,
    historyDetail?: string,
  ): Promise<Resource<Spec, Status>>;
}

/** Something to do to a resource other than edit it, such as approving it. */
export interface ResourceAction<Spec, Status> {
  /** Says why the caller may not, or nothing if they may. */
  forbid(context: RequestContext, resource: Resource<Spec, Status>): Promise<string | undefined>;
  /** It changes nothing but through `commit`, which a dry run undoes. */
  hasDryRun?: boolean;
  run(context: ActionContext<Spec, Status>): Promise<Resource<Spec, Status>>;
}

export interface ResourceView<Spec, Status> {
  /** `query` is the request's, not yet checked. */
  read(resource: Resource<Spec, Status>, context: RequestContext, query: unknown): Promise<unknown>;
}

/** All that is particular to a kind. The hub adds storage, routes, history, dry run and the feed. */
export interface KindRegistration<Spec = unknown, Status = unknown> {
  kind: ResourceKind<Spec, Status>;

  /** Lets more people read it than platform admins, auditors and members of its project. It may depend on its arguments only. */
  alsoReadableBy?(caller: Caller, resource: Resource<Spec, Status>): boolean;
  /**
   * Says why someone who is not a platform admin may not make this write, or nothing if they may.
   * `input` is missing on deletion. Without this rule, only platform admins write.
   */
  forbidWrite?(caller: Caller, write: Partial<Write<Spec, Status>>): string | undefined;
  /** Only Atoll writes this kind. The text tells people what to do instead. */
  writtenByAtoll?: string;

  /** For a kind that is not stored or reconciled, and is read from elsewhere when asked for. */
  readAll?(context: RequestContext): Promise<Resource<Spec, Status>[]>;

  /** Resuming after a restore revokes a resource whose object is gone. */
  revokedWithout?: Revocable<Spec, Status>;

  /** Runs before a person's write takes the lock, so it may ask clusters. It throws to refuse. */
  precheck?(write: Write<Spec, Status>, context: PrecheckContext): Promise<Precheck<Status, Spec>>;
  admit?(write: Write<Spec, Status>, resources: ResourceReader): Promise<void>;

  /** What it stands for is not Atoll's to destroy, so deleting it releases it. */
  isOnlyReleased?(resource: Resource<Spec, Status>): boolean;
  /** Names what deleting this one destroys, which the caller must then confirm. */
  destroys?(resource: Resource<Spec, Status>): string | undefined;
  actions?: Record<string, ResourceAction<Spec, Status>>;
  /** Answers, by name, for those who may read the resource. */
  views?: Record<string, ResourceView<Spec, Status>>;
  /** Lists the resource in the public directory, from which the catalog is made. */
  publicFacts?(resource: Resource<Spec, Status>): PublicFacts;

  /** Its planner. */
  reconcile?(
    resource: Resource<Spec, Status>,
    context: ReconcileContext,
  ): Promise<ReconcileResult<Status>>;
  /**
   * Takes away the access that the resource no longer gives, and changes nothing else. It runs instead of
   * `reconcile` during a pause.
   */
  endAccess?(
    resource: Resource<Spec, Status>,
    context: ReconcileContext,
  ): Promise<WorkResult | void>;
  /**
   * Runs instead of `reconcile` during deletion, and says what it still waits for. Once that is
   * nothing, the hub withdraws all that was delivered and removes the resource.
   */
  finalize?(
    resource: Resource<Spec, Status>,
    context: ReconcileContext,
  ): Promise<string | undefined>;
}

/** What another module does in each pass over a resource, after the kind's own planner. */
export interface AddedPlanner<Spec = unknown, Status = unknown> extends Pick<
  KindRegistration<Spec, Status>,
  'finalize'
> {
  /** The resource has the status that the kind's own planner has just worked out. */
  reconcile?(resource: Resource<Spec, Status>, context: ReconcileContext): Promise<void>;
}
