import { clamp } from 'lodash';

/** A replica that keeps up loses its shards when its beat has stood still for this long. */
export const TERM_MS = 2_500;

const MAX_TERM_MS = 30_000;
const STALLS_IN_A_TERM = 5;
const REMEMBERED_MS = 60_000;
/** With less of a core than this, it was frozen or waited for the database, and was not busy. */
const BUSY_SHARE = 0.1;
/** A large process can pause without warning, such as to collect garbage: a millisecond for this many resources. */
const RESOURCES_PER_MS = 40;

/** The fleet may have grown a little since the last beat, which need not hold shards back. */
const ENOUGH_OF_A_TERM = 0.9;

const termFor = (ms: number) => Math.round(clamp(ms, TERM_MS, MAX_TERM_MS));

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
  #asked = TERM_MS;

  /** @param resources How many the replica has in memory. */
  constructor(
    private readonly resources = () => 0,
    private readonly usedMs = processorMs,
  ) {}

  /** Whether the last beat asked for as long as moving shards may stall this replica. */
  get coversMove(): boolean {
    return this.#asked >= termFor(this.#pauseMs() * STALLS_IN_A_TERM) * ENOUGH_OF_A_TERM;
  }

  /** Makes the next beats ask for that long. */
  expectMove(at: number): void {
    this.#stalls.push({ at, ms: this.#pauseMs() });
  }

  /** For the beat that is sent now. */
  next(at: number): number {
    const [last, usedMs] = [this.#last, this.usedMs()];
    this.#last = { at, usedMs };
    this.#stalls = this.#stalls.filter(stall => at - stall.at < REMEMBERED_MS);
    if (last && usedMs - last.usedMs > (at - last.at) * BUSY_SHARE)
      this.#stalls.push({ at, ms: at - last.at });
    const worst = Math.max(0, ...this.#stalls.map(stall => stall.ms));
    return (this.#asked = termFor(Math.max(worst * STALLS_IN_A_TERM, this.#pauseMs())));
  }

  #pauseMs(): number {
    return this.resources() / RESOURCES_PER_MS;
  }
}
