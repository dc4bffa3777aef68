import type { Logger } from 'pino';
import { Cables } from './cables/Cables';
import { Election } from './election/Election';

// A sibling that never takes over must not keep an old key in use.
const PATIENCE_MS = 30_000;
// Nor must a remote gateway that is off keep this one from taking over. Handshakes are repeated after 5 s.
const WARM_UP_MS = 15_000;

interface RotationFacts {
  election: Pick<Election, 'isSettled' | 'isDispensable'>;
  mayChange: boolean;
  /** Every remote gateway answers. */
  isWarm: boolean;
}

/**
 * A new key cuts the tunnels until the broker has passed it on. So the traffic moves away first, and
 * only to a gateway that reaches the remote standbys too, since those are about to take over as well.
 */
export class KeyRotation {
  #dueSince?: number;
  #renewedAt?: number;

  constructor(
    private readonly cables: Cables,
    private readonly log: Logger,
  ) {}

  /** Meanwhile, the gateway should give way to a sibling. */
  get isUnderWay(): boolean {
    return (this.#dueSince ?? this.#renewedAt) !== undefined;
  }

  async advance(
    revision: string | undefined,
    { election, mayChange, isWarm }: RotationFacts,
  ): Promise<void> {
    if (isWarm || Date.now() - (this.#renewedAt ?? 0) > WARM_UP_MS) this.#renewedAt = undefined;
    const due = this.cables.keys.filter(key => key.isOutdated(revision));
    this.#dueSince = due.length ? (this.#dueSince ?? Date.now()) : undefined;
    if (!this.#dueSince || !mayChange || !election.isSettled) return;
    if (!election.isDispensable && Date.now() - this.#dueSince < PATIENCE_MS) return;
    for (const key of due) await key.replace(revision);
    [this.#dueSince, this.#renewedAt] = [undefined, Date.now()];
    this.log.info('Made a new key');
  }
}
