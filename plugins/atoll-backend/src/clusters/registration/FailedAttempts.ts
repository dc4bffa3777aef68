const WINDOW_MS = 60_000;
const MAX_PER_ADDRESS = 600;
const MAX_ADDRESSES = 10_000;

/** Counts callers with a wrong key or join token, so that a flood of them stops reaching the database. */
export class FailedAttempts {
  readonly #counts = new Map<string, number>();
  #windowEnd = 0;

  areTooMany(address = '', now = Date.now()): boolean {
    if (now >= this.#windowEnd) {
      this.#counts.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    return (this.#counts.get(address) ?? 0) >= MAX_PER_ADDRESS;
  }

  count(address = ''): void {
    const count = this.#counts.get(address) ?? 0;
    if (count || this.#counts.size < MAX_ADDRESSES) this.#counts.set(address, count + 1);
  }
}
