/** Work that takes longer is waiting for something, and no longer counts. */
const PATIENCE_MS = 250;

/** Bounds how much work begins at once, so that a burst cannot stall the process, nor slow work block it. */
export class Gate {
  readonly #waiting = new Set<() => void>();
  #whenClear: (() => void)[] = [];

  readonly #reserve: number;

  constructor(private places: number) {
    this.#reserve = places / 2;
  }

  async pass<T>(work: () => Promise<T>): Promise<T> {
    if (this.places) this.places--;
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

  /** Resolves when half of the places are free. Work that waits for this leaves room for other work. */
  async clear(): Promise<void> {
    if (this.places < this.#reserve)
      await new Promise<void>(resolve => this.#whenClear.push(resolve));
  }

  #admitNext(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      return next();
    }
    if (++this.places < this.#reserve) return;
    for (const resolve of this.#whenClear.splice(0)) resolve();
  }
}
