import { REPAIR_INTERVAL_MS } from './layout';
import { list, pauseAfterMs, removal, runScript } from './nft';

/** By set, its elements as `nft --numeric` prints them. A map's are `key : value`. */
export type Elements = Record<string, ReadonlySet<string>>;

export interface Table {
  family: (typeof FAMILIES)[number];
  body: string;
  /** No two tables have a set of the same name. */
  elements: Elements;
}

const FAMILIES = ['ip', 'bridge'] as const;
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

const rulesIn = (listing: string) => listing.replace(new RegExp(ELEMENTS, 'g'), '');
const familiesOf = (tables: Table[]) => tables.map(each => each.family).join();

/**
 * Tables of one name whose rules stay, and whose elements come and go, in one transaction.
 * A change costs what it changes, however large they are.
 */
export class NftSets {
  #applied?: { rules: string; tables: Table[] };
  #nextCheck = 0;

  constructor(private readonly name: string) {}

  /** A set that is the same object as last time is not compared. */
  async sync(tables: Table[]): Promise<void> {
    const applied = this.#applied;
    // After a failure, the kernel may hold anything.
    this.#applied = undefined;
    if (!applied || familiesOf(applied.tables) !== familiesOf(tables)) {
      const made = tables.map(
        table => `table ${table.family} ${this.name} {\n${table.body}\n}\n${this.#changes(table)}`,
      );
      await runScript(this.name, (await this.#removal()) + made.join(''));
      this.#applied = { rules: rulesIn(await this.#list(tables)), tables };
      return;
    }
    const changes = tables.map((table, n) => this.#changes(table, applied.tables[n])).join('');
    if (changes) await runScript(this.name, changes);
    this.#applied = { ...applied, tables };
  }

  /** Reads the tables back when that is due, and puts right what someone else has changed. */
  async repair(): Promise<void> {
    const applied = this.#applied;
    if (!applied || performance.now() < this.#nextCheck) return;
    const listing = await this.#list(applied.tables);
    const found = parseElements(listing);
    const sets = applied.tables.flatMap(table => Object.entries(table.elements));
    const isSound = sets.every(([name, wanted]) => {
      const present = found.get(name) ?? [];
      return present.length === wanted.size && present.every(each => wanted.has(each));
    });
    if (isSound && rulesIn(listing) === applied.rules) return;
    this.#applied = undefined;
    await this.sync(applied.tables);
  }

  /** The elements of a set that the rules of the `ip` table fill. */
  async read(set: string): Promise<string[]> {
    return parseElements((await list(['set', 'ip', this.name, set])) ?? '').get(set) ?? [];
  }

  async remove(): Promise<void> {
    await runScript(this.name, await this.#removal());
    this.#applied = undefined;
  }

  /** It names only tables that are there, since a kernel may lack a family. */
  async #removal(): Promise<string> {
    const present = (await list(['tables']))?.split('\n') ?? [];
    return FAMILIES.filter(family => present.includes(`table ${family} ${this.name}`))
      .map(family => removal(this.name, family))
      .join('');
  }

  #changes({ family, elements }: Table, before?: Table): string {
    const command = (verb: string, name: string, changed: Set<string>) =>
      changed.size
        ? `${verb} element ${family} ${this.name} ${name} { ${[...changed].join()} }\n`
        : '';
    return Object.entries(elements)
      .filter(([name, wanted]) => wanted !== before?.elements[name])
      .map(([name, wanted]) => {
        const old = before?.elements[name] ?? new Set<string>();
        return (
          command('delete', name, old.difference(wanted)) +
          command('add', name, wanted.difference(old))
        );
      })
      .join('');
  }

  async #list(tables: Table[]): Promise<string> {
    const listings = tables.map(({ family }) => list(['table', family, this.name]));
    const listing = (await Promise.all(listings)).join('\n');
    this.#nextCheck = performance.now() + Math.max(REPAIR_INTERVAL_MS / 2, pauseAfterMs(listing));
    return listing;
  }
}
