import { ResourceName } from '@atoll/backstage-plugin-atoll-common';
import { KubeClient, KubeObject, KubeType, ObjectName, Selection, WorkResult } from '@atoll/kube';

/** A collection in a cluster, as its watch has it now. A change to what is read runs the task again. */
export interface Watched<T extends KubeObject> {
  get(name: ObjectName): T | undefined;
  items(): T[];
  /** The objects for which the `indexBy` of the selection gives this key. */
  indexed(key: string): T[];
}

export interface WatchSelection<T extends KubeObject> extends Selection {
  /** A named function: watches that select alike and give the same name are shared. */
  indexBy?: (object: T) => string;
  /** Named too. A change that leaves this part of an object as it was runs no task. */
  essenceOf?: (object: T) => unknown;
}

/** What a task works with, in the worker of one cluster. */
export interface TaskContext<Output = unknown> {
  cluster: string;
  /** What the task last reported, which may have been for an earlier input. */
  previous?: Output;
  /** It aborts when another replica may have taken the cluster over. */
  signal: AbortSignal;
  /** A client with Atoll's own account on the cluster. */
  client(): Promise<KubeClient>;
  /** It waits for the first list, and throws for as long as the watch fails. */
  watch<T extends KubeObject>(
    type: KubeType<T>,
    selection?: WatchSelection<T>,
  ): Promise<Watched<T>>;
  /**
   * Comes before each write. It throws if this replica has lost the cluster, and while writes are
   * held after a restore. `change` then tells the admin what waits.
   */
  permit(change: string): Promise<void>;
  /** Comes before a write that only takes access away, which no hold stops. */
  permitRevocation(): Promise<void>;
  /** Adds to a resource's history what happened to it on the cluster. */
  note(
    resource: ResourceName & { kind: string },
    what: { verb: string; detail: string },
  ): Promise<void>;
}

export interface TaskResult<Output> extends WorkResult {
  output: Output;
}

/**
 * Work on one cluster, which a planner orders with `ask`. Its input and output are stored as JSON.
 * It may run again at any time and on any replica, and does so after it throws.
 */
export interface ClusterTask<Input = unknown, Output = unknown> {
  /** Lower case with hyphens, and unique in the hub. */
  name: string;
  run(input: Input, context: TaskContext<Output>): Promise<TaskResult<Output>>;
}

/** What a cluster's worker has said of an order. */
export interface Report<Output> {
  /** False while the worker has yet to run this very input. */
  isAnswered: boolean;
  /** Of the last run that succeeded, which may have been for an earlier input. */
  output?: Output;
  /** Why the last run of this input failed. */
  error?: string;
}

/** The output, if the last run was for this very input and succeeded. */
export const currentOutput = <Output>({ isAnswered, output, error }: Report<Output>) =>
  isAnswered && error === undefined ? output : undefined;
