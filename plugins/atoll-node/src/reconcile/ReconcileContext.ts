import { KubeObject, KubeType, Manifest, ObjectName, Selection } from '@atoll/kube';
import { ResourceWriter } from '../resources/ResourceAccess';
import { ClusterTask, Report } from '../tasks/ClusterTask';

/** What a cluster's worker has seen of a collection. Unknown is not empty: check `synced` first. */
export interface Observation<T extends KubeObject> {
  readonly synced: boolean;
  /** Why the contents are missing or old. */
  readonly error?: string;
  get(name: ObjectName): T | undefined;
  items(): T[];
}

export interface ObservedSelection extends Selection {
  /** Only these are reported, while all who select alike share one watch. */
  only?: Partial<ObjectName>;
}

/**
 * What ends an object that Atoll no longer wants. Without one, it is deleted.
 *
 * - `data` contains users' data. It is deleted only with its resource, is released when it is merely
 *   no longer wanted, and is not made again if someone else deletes it. Such a Namespace
 *   stays on a cluster that is released from Atoll, with the objects that were delivered into it.
 * - `engine` is such an object that an engine runs. That may add named items to its lists, and a
 *   release leaves its spec as it is.
 * - `shell` is a Namespace that is deleted only while others have put nothing into it.
 *
 * A Namespace that a project's resource releases is marked, so that the project may import it again.
 */
export type Custody = 'data' | 'engine' | 'shell';

export interface WantedObject {
  manifest: Manifest | KubeObject;
  custody?: Custody;
  /**
   * What becomes of someone else's object of this name, which is otherwise reported as in the way.
   * With `share` that one will do, with `adopt` it is taken over, and with a UID only that very one is.
   */
  ifTaken?: 'share' | 'adopt' | { adoptUid: string };
  /** With another value, it is made again where someone deleted it. */
  incarnation?: string;
}

/** `unknown` leaves a cluster as it is, for when the inputs for it are missing. */
export type Placements = ReadonlyMap<string, WantedObject[] | 'unknown'>;

export interface DeliveryState {
  cluster: string;
  done: boolean;
  /** Why it is not done. Missing while the first attempt runs. */
  error?: string;
  /** Set for an error that only a person can end. */
  reason?: 'NameTaken' | 'DeletedOutside' | 'Conflict' | 'Paused';
}

/**
 * What a planner works with. It never dials a cluster: it gives orders to the clusters' workers, and
 * gets what they have reported so far. A change to a report, or to what it has read through
 * `resources`, runs it again.
 */
export interface ReconcileContext {
  resources: ResourceWriter;
  /** A catalog group's reference, with those of all groups below it, as the catalog spells them. */
  withSubgroups(group: string): string[];
  /**
   * Declares all objects that one part of this resource wants, on all clusters. Each cluster is
   * brought in line and kept so. What an earlier call delivered and this one leaves out is removed;
   * a part that is not declared in a pass stays as it is.
   */
  deliver(part: string, placements: Placements): Promise<DeliveryState[]>;
  /** Orders a task, once for each cluster. The order ends with the first pass that leaves it out. */
  ask<Input, Output>(
    cluster: string,
    task: ClusterTask<Input, Output>,
    input: NoInfer<Input>,
  ): Report<Output>;
  /** Asks for objects as they are. The report is stored, so select no more than is needed. */
  observe<T extends KubeObject>(
    cluster: string,
    type: KubeType<T>,
    selection?: ObservedSelection,
  ): Promise<Observation<T>>;
}
