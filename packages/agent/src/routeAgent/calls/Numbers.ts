import { NOBODY } from './callTable';

/** Gives each name a number of the kind that a packet's priority holds. None is ever given twice. */
export class Numbers {
  readonly #byName = new Map<string, string>();
  readonly #names = new Map<string, string>();

  readonly of = (name: string | undefined): string => {
    if (name === undefined) return NOBODY;
    const known = this.#byName.get(name);
    if (known) return known;
    const count = this.#byName.size + 1;
    const number = `${(0xa700 + (count >> 16)).toString(16)}:${(count & 0xffff).toString(16)}`;
    this.#byName.set(name, number);
    this.#names.set(number, name);
    return number;
  };

  nameOf(number: string): string | undefined {
    return this.#names.get(number);
  }
}
