import type { Logger } from 'pino';
import { Cables } from './cables/Cables';
import { Election } from './election/Election';

// A sibling that never takes over must not keep an old key in use.
const PATIENCE_MS = 30_000;

/** A new key cuts the tunnels until the broker has passed it on, so the traffic moves away first. */
export class KeyRotation {
  #dueSince?: number;

  constructor(
    private readonly cables: Cables,
    private readonly log: Logger,
  ) {}

  /** Meanwhile, the gateway should give way to a sibling. */
  get isDue(): boolean {
    return this.#dueSince !== undefined;
  }

  async advance(
    revision: string | undefined,
    { election, mayChange }: { election: Election; mayChange: boolean },
  ): Promise<void> {
    const due = this.cables.keys.filter(key => key.isOutdated(revision));
    this.#dueSince = due.length ? (this.#dueSince ?? Date.now()) : undefined;
    if (!this.#dueSince || !mayChange || !election.isSettled) return;
    if (!election.isDispensable && Date.now() - this.#dueSince < PATIENCE_MS) return;
    for (const key of due) await key.replace(revision);
    this.#dueSince = undefined;
    this.log.info('Made a new key');
  }
}
