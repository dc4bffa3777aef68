const AT_ONCE = 32;
/** A dial that takes longer waits for its server, costs nothing meanwhile, and makes room for the next. */
const PATIENCE_MS = 2_000;

/**
 * Lets a few dials run at a time. Thousands at once would keep the process too busy to finish any
 * before its time is up, and each would then be tried again.
 */
export class DialQueue {
  readonly #waiting = new Set<() => void>();
  #running = 0;

  /** Whether a new dial would have to wait for more than one round of others. */
  get isBackedUp(): boolean {
    return this.#waiting.size > AT_ONCE;
  }

  async run<T>(dial: () => Promise<T>): Promise<T> {
    if (this.#running < AT_ONCE) this.#running++;
    else await new Promise<void>(resolve => this.#waiting.add(resolve));
    const over = Promise.withResolvers<void>();
    const timer = setTimeout(over.resolve, PATIENCE_MS);
    void over.promise.then(() => this.#makeRoom(timer));
    return dial().finally(over.resolve);
  }

  #makeRoom(timer: NodeJS.Timeout): void {
    clearTimeout(timer);
    const [next] = this.#waiting;
    if (!next) return void this.#running--;
    this.#waiting.delete(next);
    next();
  }
}
