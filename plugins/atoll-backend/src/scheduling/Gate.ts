/** Work that takes longer is waiting for something, and no longer counts. */
const PATIENCE_MS = 250;

/** Bounds how much work begins at once, so that a burst cannot stall the process, nor slow work block it. */
export class Gate {
  readonly #waiting = new Set<() => void>();
  #inside = 0;
  #onLeave = () => {};

  constructor(private readonly places: number) {}

  async pass<T>(work: () => Promise<T>): Promise<T> {
    if (this.#inside < this.places) this.#inside++;
    else await new Promise<void>(resolve => this.#waiting.add(resolve));
    let hasLeft = false;
    const leave = () => {
      if (!hasLeft) this.#admitNext();
      hasLeft = true;
    };
    const timer = setTimeout(leave, PATIENCE_MS);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      leave();
    }
  }

  /** Resolves when no more than `most()` places are taken. One caller may wait at a time. */
  async clear(most: () => number): Promise<void> {
    while (this.#inside > most()) await new Promise<void>(resolve => (this.#onLeave = resolve));
  }

  #admitNext(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      return next();
    }
    this.#inside--;
    this.#onLeave();
  }
}
