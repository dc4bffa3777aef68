import { Claim } from './messages';

export const ROUND_MS = 250;
/** Rounds are counted instead of time, so a prober that was itself held up blames nobody. */
const ROUNDS_UNTIL_DOWN = 6;
const ROUNDS_UNTIL_KNOCK = 2;
const ROUNDS_UNTIL_MISSED = 3;
const LOSS_WINDOW_ROUNDS = 240;
const SIZE_WINDOW_ROUNDS = 12;

/** What the probes say of one gateway. It is presumed reachable until they say otherwise. */
export class Liveness {
  /** Missing until it has answered. */
  claim?: Claim;
  roundTripMs?: number;
  /** The largest packet that went there and back lately. */
  mtu?: number;
  round = 0;
  /** A sibling has missed it, and it has given no sign since. */
  isDoubted = false;
  #lastAnswer = 0;
  #lastSign = 0;
  readonly #answered: boolean[] = [];
  #sizes: { round: number; size: number }[] = [];

  get isReachable(): boolean {
    return this.round - this.#lastSign <= ROUNDS_UNTIL_DOWN;
  }

  /** Reachable, and not merely presumed so. */
  get isConfirmed(): boolean {
    return this.isReachable && this.claim !== undefined;
  }

  /** Its agent runs, and not only its node. */
  get isAnswering(): boolean {
    return this.isConfirmed && this.round - this.#lastAnswer <= ROUNDS_UNTIL_DOWN;
  }

  /** It has answered before, and has now left both a probe and a knock unanswered. */
  get isMissed(): boolean {
    return this.claim !== undefined && this.round - this.#lastSign > ROUNDS_UNTIL_MISSED;
  }

  get hasAnsweredLastProbe(): boolean {
    return this.claim !== undefined && this.round === this.#lastAnswer;
  }

  get silentMs(): number {
    return (this.round - this.#lastAnswer) * ROUND_MS;
  }

  get needsKnock(): boolean {
    return this.isReachable && this.round - this.#lastAnswer > ROUNDS_UNTIL_KNOCK;
  }

  /** Over the last minute, but for the probes that may still be on their way. */
  get lossPercent(): number {
    const settled = this.#answered.slice(0, -ROUNDS_UNTIL_KNOCK);
    return settled.length ? (100 * settled.filter(each => !each).length) / settled.length : 0;
  }

  nextRound(): void {
    this.round++;
    if (this.claim) this.#answered.push(false);
    if (this.#answered.length > LOSS_WINDOW_ROUNDS) this.#answered.shift();
  }

  /** `roundTripMs` is missing for a second answer to one probe. */
  onAnswer(claim: Claim, { round, roundTripMs }: { round: number; roundTripMs?: number }): void {
    this.claim = claim;
    this.isDoubted = false;
    this.#lastAnswer = this.#lastSign = this.round;
    if (roundTripMs === undefined) return;
    this.roundTripMs = 0.8 * (this.roundTripMs ?? roundTripMs) + 0.2 * roundTripMs;
    this.#markAnswered(round);
  }

  onSize(size: number): void {
    this.#sizes = this.#sizes.filter(each => this.round - each.round < SIZE_WINDOW_ROUNDS);
    this.#sizes.push({ round: this.round, size });
    this.mtu = Math.max(...this.#sizes.map(each => each.size));
  }

  /** Whether that size came back within the last so many rounds. */
  hasCarried(size: number, rounds: number): boolean {
    return this.#sizes.some(each => each.size === size && this.round - each.round <= rounds);
  }

  /**
   * Its kernel answered, so it still forwards while its agent restarts or starves. That revives
   * nothing: a node that has just booted answers too, and forwards nothing.
   */
  onKnock(): void {
    if (!this.isReachable) return;
    this.#lastSign = this.round;
    this.isDoubted = false;
    this.#markAnswered(this.round);
  }

  /** Its sibling and this prober agree, so the remaining rounds are not waited for. */
  confirmDoubt(): void {
    if (this.isDoubted) this.#lastSign = -Infinity;
    this.isDoubted = false;
  }

  #markAnswered(round: number): void {
    const at = this.#answered.length - 1 - (this.round - round);
    if (at >= 0) this.#answered[at] = true;
  }
}
