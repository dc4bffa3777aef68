import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, KubeError, KubeObject } from '@atoll/kube';
import { WriteHeldError } from '../recovery/WriteHolds';
import { WatchError } from '../workers/ClusterWatches';
import { isBinding, Problem } from './ObjectDelivery';

/** What has gone wrong so far in one pass over an order, and what that blocks. */
export class Obstacles {
  hasAny = false;
  isPaused = false;
  #first?: Problem;
  /** What follows may be inside it, or rely on it. */
  #forAll?: Problem;
  /** A limit is missing, so nobody new gets the right to use what it limits. */
  #forBindings?: Problem;
  #refusal?: KubeError;

  /** The pass goes on after a refusal, and during a hold so that the admin sees every write that waits. */
  readonly toProblem = (error: unknown): Problem => {
    if (error instanceof WriteHeldError) return { reason: 'Paused', error: error.message };
    if (error instanceof WatchError) return { error: error.message };
    if (!(error instanceof KubeError)) throw error;
    this.#refusal ??= error;
    return { error: error.message };
  };

  before(manifest: KubeObject): Problem | undefined {
    return this.#forAll ?? (isBinding(manifest) ? this.#forBindings : undefined);
  }

  notePause(namespace: KubeObject): void {
    this.isPaused = true;
    const error = `${describeObject(namespace)} is paused, with all that is in it`;
    this.#forAll ??= { reason: 'Paused', error };
  }

  note(
    { manifest, ifTaken }: WantedObject,
    problem: Problem,
    { hasHome }: { hasHome: boolean },
  ): void {
    const { reason } = problem;
    this.hasAny = true;
    if (reason === 'NameTaken' && ifTaken === 'share') return;
    this.#first ??= problem;
    const lacksHome = manifest.kind === 'Namespace' && !hasHome && !reason;
    if (reason === 'NameTaken' || reason === 'DeletedOutside' || lacksHome)
      this.#forAll ??= problem;
    if (!reason && !isBinding(manifest)) this.#forBindings ??= problem;
  }

  /** The first problem. A cluster's refusal is thrown, so that it is tried again soon. */
  conclude(): Problem | undefined {
    if (this.#refusal && this.#refusal.message === this.#first?.error) throw this.#refusal;
    return this.#first;
  }
}
