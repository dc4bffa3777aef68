import { KubeClient, KubeObject, KubeType, Manifest, ObjectName, Selection } from '@atoll/kube';
import { ResourceWriter } from '../resources/ResourceAccess';

/** A watched collection in a cluster. Unknown is not empty: check `synced` first. */
export interface Observation<T extends KubeObject> {
  readonly synced: boolean;
  /** Why the contents are missing or old. */
  readonly error?: string;
  get(name: ObjectName): T | undefined;
  items(): T[];
  /** The objects for which the `indexBy` of the selection gives this key. */
  indexed(key: string): T[];
}

export interface ObservedSelection<T extends KubeObject> extends Selection {
  /** A named function: watches that select alike and give the same name are shared. */
  indexBy?: (object: T) => string;
}

export interface WantedObject {
  manifest: Manifest | KubeObject;
  /**
   * It holds users' data. It is deleted only with its resource, is released when it is merely
   * no longer wanted, and is not made again if someone else deletes it.
   */
  holdsData?: boolean;
  /** A Namespace that is deleted only while others have put nothing into it, and is released otherwise. */
  mayHoldData?: boolean;
  /** With another value, it is made again where someone deleted it. */
  incarnation?: string;
  /** Someone else's object with this UID is taken over. */
  adoptUid?: string;
  /** Left on it when it is released. */
  annotationsOnRelease?: Record<string, string>;
  /** What others add to its spec is drift too. */
  exactSpec?: boolean;
  /** An engine runs it: it may add named items to its lists, and a release leaves its spec as it is. */
  isEngineRun?: boolean;
  /** It stays on a cluster that is released from Atoll. */
  outlastsAtoll?: boolean;
  /** If someone else's object has the name, that one will do. */
  unlessPresent?: boolean;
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

export interface ClusterClients {
  /** A client with Atoll's own account on that cluster. */
  client(cluster: string): Promise<KubeClient>;
}

export interface AccessContext extends ClusterClients {
  resources: ResourceWriter;
  /** A catalog group's reference, with those of all groups below it, as the catalog spells them. */
  withSubgroups(group: string): string[];
}

/**
 * What a reconciler works with. Whatever it reads through `resources` and `observe` is recorded,
 * and a change to any of that runs it again: it declares no watches.
 */
export interface ReconcileContext extends AccessContext {
  /** Returns what is known now, without waiting for the cluster. */
  observe<T extends KubeObject>(
    cluster: string,
    type: KubeType<T>,
    selection?: ObservedSelection<T>,
  ): Promise<Observation<T>>;

  /**
   * Declares all objects that one part of this resource wants, on all clusters. Each cluster is
   * brought in line in the background and kept so. What an earlier call delivered and this one
   * leaves out is removed; a part that is not declared in a pass stays as it is.
   */
  deliver(part: string, placements: Placements): Promise<DeliveryState[]>;
}
