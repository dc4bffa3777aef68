/** The values that each key may have: the last that the hub acknowledged, and later ones that got no answer. */
export class Ledger {
  possible = new Map();
  acknowledged = 0;
  /** What a write destroyed without a confirmation. */
  unconfirmed = [];

  async write(key, value, send) {
    const before = this.possible.get(key) ?? [undefined];
    this.possible.set(key, [...before, value]);
    try {
      await send();
      // One that got no answer may still arrive, from a replica that was frozen.
      this.possible.set(key, [value, ...(this.#unanswered.get(key) ?? [])]);
      this.acknowledged++;
    } catch (error) {
      if (error.status < 500) this.possible.set(key, before);
      else this.#unanswered.set(key, [...(this.#unanswered.get(key) ?? []), value]);
    }
  }

  #unanswered = new Map();
}
