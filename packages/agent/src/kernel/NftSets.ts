import { REPAIR_INTERVAL_MS } from './layout';
import { list, pauseAfterMs, removal, runScript } from './nft';

/** By set, its elements as `nft --numeric` prints them. A map's are `key : value`. */
export type Elements = Record<string, ReadonlySet<string>>;

const ELEMENTS = /\s*elements = \{([^}]*)\}/;

/** The elements of each set and map in a listing. */
function parseElements(listing: string): Map<string, string[]> {
  const sets = listing.split(/^\t(?:set|map) /m).slice(1);
  return new Map(
    sets.map(text => [
      text.slice(0, text.indexOf(' ')),
      ELEMENTS.exec(text)?.[1]?.trim().split(/,\s+/) ?? [],
    ]),
  );
}

const rulesIn = (listing = '') => listing.replace(new RegExp(ELEMENTS, 'g'), '');

/** A table whose rules stay, and whose elements come and go. A change costs what it changes, however large the table is. */
export class NftSets {
  #applied?: { rules: string; elements: Elements };
  #nextCheck = 0;

  constructor(
    private readonly name: string,
    private readonly body: string,
  ) {}

  /** A set that is the same object as last time is not compared. */
  async sync(elements: Elements): Promise<void> {
    const applied = this.#applied;
    // After a failure, the kernel may hold anything.
    this.#applied = undefined;
    if (!applied) {
      const table = `table ip ${this.name} {\n${this.body}\n}\n`;
      await runScript(this.name, removal(this.name) + table + this.#changes({}, elements));
      this.#applied = { rules: rulesIn(await this.#list()), elements };
      return;
    }
    const changes = this.#changes(applied.elements, elements);
    if (changes) await runScript(this.name, changes);
    this.#applied = { ...applied, elements };
  }

  /** Reads the table back when that is due, and puts right what someone else has changed. */
  async repair(): Promise<void> {
    const applied = this.#applied;
    if (!applied || performance.now() < this.#nextCheck) return;
    const listing = await this.#list();
    const found = parseElements(listing ?? '');
    const isSound = Object.entries(applied.elements).every(([name, wanted]) => {
      const present = found.get(name) ?? [];
      return present.length === wanted.size && present.every(each => wanted.has(each));
    });
    if (isSound && rulesIn(listing) === applied.rules) return;
    this.#applied = undefined;
    await this.sync(applied.elements);
  }

  /** The elements of a set that the rules fill. */
  async read(set: string): Promise<string[]> {
    return parseElements((await list(['set', 'ip', this.name, set])) ?? '').get(set) ?? [];
  }

  async remove(): Promise<void> {
    await runScript(this.name, removal(this.name));
    this.#applied = undefined;
  }

  #changes(before: Elements, after: Elements): string {
    const command = (verb: string, name: string, elements: Set<string>) =>
      elements.size ? `${verb} element ip ${this.name} ${name} { ${[...elements].join()} }\n` : '';
    return Object.entries(after)
      .filter(([name, wanted]) => wanted !== before[name])
      .map(([name, wanted]) => {
        const old = before[name] ?? new Set<string>();
        return (
          command('delete', name, old.difference(wanted)) +
          command('add', name, wanted.difference(old))
        );
      })
      .join('');
  }

  async #list(): Promise<string | undefined> {
    const listing = await list(['table', 'ip', this.name]);
    this.#nextCheck = performance.now() + Math.max(REPAIR_INTERVAL_MS / 2, pauseAfterMs(listing));
    return listing;
  }
}
