import { clamp } from 'lodash';

/** A replica that keeps up loses its shards when its beat has stood still for this long. */
export const TERM_MS = 2_500;

const MAX_TERM_MS = 30_000;
const STALLS_IN_A_TERM = 5;
const REMEMBERED_MS = 60_000;
/** With less of a core than this, it was frozen or waited for the database, and was not busy. */
const BUSY_SHARE = 0.1;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * How long a replica asks the others to wait for its next beat. A busy one asks for longer. Evicting it would
 * make it drop its clusters and the others take them up, until they were as busy, and were evicted in turn.
 */
export class Term {
  #last?: { at: number; usedMs: number };
  #stalls: { at: number; ms: number }[] = [];

  constructor(private readonly usedMs = processorMs) {}

  /** For the beat that is sent now. */
  next(at: number): number {
    const [last, usedMs] = [this.#last, this.usedMs()];
    this.#last = { at, usedMs };
    this.#stalls = this.#stalls.filter(stall => at - stall.at < REMEMBERED_MS);
    if (last && usedMs - last.usedMs > (at - last.at) * BUSY_SHARE)
      this.#stalls.push({ at, ms: at - last.at });
    const worst = Math.max(0, ...this.#stalls.map(stall => stall.ms));
    return Math.round(clamp(worst * STALLS_IN_A_TERM, TERM_MS, MAX_TERM_MS));
  }
}
