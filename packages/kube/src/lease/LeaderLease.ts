import { setTimeout as delay } from 'node:timers/promises';
import { KubeClient } from '../client/KubeClient';
import { isKubeError } from '../client/KubeError';
import { builtinTypes, Lease } from '../objects/builtinTypes';

export interface LeaderLeaseOptions {
  namespace: string;
  name: string;
  identity: string;
  durationSeconds?: number;
  /** The highest term that another candidate is known to claim, from anywhere but the Lease. */
  highestOtherTerm?(): number;
  /**
   * Asked about a Lease that is free, expired or this candidate's own. With a no, it leaves the
   * first two alone and gives up the last.
   */
  wants?(holder: string | undefined): boolean;
  /** Called when `term` or `settled` changes. */
  onChange(): void;
  onError(error: unknown): void;
}

/**
 * Elects one leader with a Lease, and numbers the terms. Expiry is judged by how long this
 * process has seen the Lease unchanged, so clocks need not agree.
 */
export class LeaderLease {
  /** The term that this process holds. It stays set while the API server is away. */
  term?: number;
  /** False until the Lease has been read. Until then, having no term means nothing. */
  settled = false;

  #lease?: Lease;
  #seenAt = 0;
  #woken = new AbortController();
  readonly #duration: number;
  readonly #stopped = new AbortController();
  readonly #loop: Promise<void>;

  constructor(
    private readonly client: KubeClient,
    private readonly options: LeaderLeaseOptions,
  ) {
    this.#duration = options.durationSeconds ?? 10;
    this.#loop = this.#run();
  }

  /** Looks at the Lease now, instead of at the next renewal. */
  wake(): void {
    this.#woken.abort();
  }

  /** With `handOver`, another candidate can take the Lease at once. */
  async stop({ handOver = true } = {}): Promise<void> {
    this.#stopped.abort();
    this.wake();
    await this.#loop;
    if (handOver && this.term !== undefined && this.#lease) {
      const spec = { ...this.#lease.spec, holderIdentity: undefined };
      await this.client.replace({ ...this.#lease, spec }).catch(this.options.onError);
    }
    this.term = undefined;
  }

  async #run(): Promise<void> {
    while (!this.#stopped.signal.aborted) {
      const { signal } = (this.#woken = new AbortController());
      try {
        await this.#campaign();
      } catch (error) {
        // A conflict means that another candidate wrote first; the next read shows who.
        if (!isKubeError(error, 409)) this.options.onError(error);
      }
      await delay(this.#duration * 200, undefined, { signal }).catch(() => {});
    }
  }

  async #campaign(): Promise<void> {
    const { namespace, name, identity } = this.options;
    const lease = await this.client.get(builtinTypes.lease, { namespace, name });
    if (lease) this.#observe(lease);
    else if (!this.#lease && this.options.wants?.(undefined) === false) this.#hold(undefined);

    const holder = lease?.spec.holderIdentity;
    const expired = performance.now() - this.#seenAt > this.#duration * 1000;
    if (holder && holder !== identity && !expired) return;
    if (this.options.wants?.(holder) === false) {
      if (!lease || holder !== identity) return;
      const spec = { ...lease.spec, holderIdentity: undefined };
      return this.#observe(await this.client.replace({ ...lease, spec }));
    }

    // Counting on from the last term seen keeps terms rising when someone deletes the Lease.
    const lastTerm = this.#lease?.spec.leaseTransitions ?? 0;
    const floor = (this.options.highestOtherTerm?.() ?? 0) + 1;
    const next: Lease = {
      ...builtinTypes.lease,
      metadata: lease?.metadata ?? { namespace, name },
      spec: {
        holderIdentity: identity,
        leaseDurationSeconds: this.#duration,
        leaseTransitions: Math.max(holder === identity ? lastTerm : lastTerm + 1, floor),
        // The field is a MicroTime, which must have six decimals.
        renewTime: new Date().toISOString().replace('Z', '000Z'),
      },
    };
    this.#observe(await (lease ? this.client.replace(next) : this.client.create(next)));
  }

  #observe(lease: Lease): void {
    if (lease.metadata.resourceVersion !== this.#lease?.metadata.resourceVersion) {
      this.#seenAt = performance.now();
    }
    this.#lease = lease;
    const { holderIdentity, leaseTransitions = 0 } = lease.spec;
    this.#hold(holderIdentity === this.options.identity ? leaseTransitions : undefined);
  }

  #hold(term: number | undefined): void {
    if (this.settled && term === this.term) return;
    this.settled = true;
    this.term = term;
    this.options.onChange();
  }
}
