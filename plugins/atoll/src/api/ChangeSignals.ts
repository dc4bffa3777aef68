/** A signal may be lost, so the feed is read this often all the same. */
const CHECK_MS = 10_000;
/** The hub signals a change within this time. */
const GRACE_MS = 1_000;

/** Tells when to read the change feed. Signals count from the first that arrives, until one is missed. */
export class ChangeSignals {
  #isTrusted = false;
  #isPending = false;
  #wasSignalled = false;
  #wake = () => {};

  readonly hear = (): void => {
    this.#isTrusted = this.#isPending = true;
    this.#wake();
  };

  /** Waits for a signal. It returns false at once if the caller must wait on the feed instead. */
  async next(): Promise<boolean> {
    if (this.#isTrusted) await this.#pending(CHECK_MS);
    this.#wasSignalled = this.#isPending;
    this.#isPending = false;
    return this.#isTrusted;
  }

  /** The feed had something new. */
  async noteChange(): Promise<void> {
    if (this.#isTrusted && !this.#wasSignalled && !(await this.#pending(GRACE_MS)))
      this.#isTrusted = false;
  }

  async #pending(timeoutMs: number): Promise<boolean> {
    if (this.#isPending) return true;
    await new Promise<void>(resolve => {
      this.#wake = resolve;
      setTimeout(resolve, timeoutMs);
    });
    return this.#isPending;
  }
}
