import { existsSync, readFileSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { log } from './log';

/** A value in a file on the node, so that an agent can start with every API server away. */
export class Saved<T> {
  value?: T;
  #text?: string;
  #writing = Promise.resolve();

  constructor(private readonly path: string) {
    if (!existsSync(path)) return;
    this.#text = readFileSync(path, 'utf8');
    this.value = JSON.parse(this.#text) as T;
  }

  /** Returns whether it differs from the last. A full disk must not hold up a failover. */
  set(value: T): boolean {
    const text = JSON.stringify(value);
    if (text === this.#text) return false;
    [this.value, this.#text] = [value, text];
    this.#writing = this.#writing
      .then(() => writeFile(`${this.path}.new`, text, { flush: true }))
      .then(() => rename(`${this.path}.new`, this.path))
      .catch((error: Error) => log.warn(`Cannot save ${this.path}: ${error.message}`));
    return true;
  }

  async remove(): Promise<void> {
    [this.value, this.#text] = [undefined, undefined];
    await this.#writing;
    await rm(this.path, { force: true });
  }
}
