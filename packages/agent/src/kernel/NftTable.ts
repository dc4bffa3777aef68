import { list, pauseAfterMs, removal, runScript } from './nft';

export interface Count {
  packets: number;
  bytes: number;
}

export function addressSet(name: string, elements: string[]): string {
  return nftSet(name, 'ipv4_addr; flags interval; auto-merge', elements);
}

export function nftSet(name: string, type: string, elements: string[]): string {
  const filled = elements.length ? `elements = { ${elements.join(', ')} };` : '';
  return `set ${name} { type ${type}; ${filled} }`;
}

/** An nftables table of our own, replaced whole in one transaction. */
export class NftTable {
  /** Its named counters, as of the last `sync`. They count on when the table is replaced. */
  readonly counts = new Map<string, Count>();
  /** The addresses that its rules have put into a set with a timeout, as of the last `sync`. */
  noted: string[] = [];
  #applied?: { body: string; listing?: string };
  #nextCheck = 0;

  constructor(private readonly name: string) {}

  async sync(body: string, counters: string[] = []): Promise<void> {
    if (body === this.#applied?.body && performance.now() < this.#nextCheck) return;
    // nft prints rules in its own words, so drift shows only against an earlier listing.
    const listing = await this.#list();
    if (listing && body === this.#applied?.body && listing === this.#applied.listing) return;
    const declared = counters.map(name => {
      const { packets = 0, bytes = 0 } = this.counts.get(name) ?? {};
      return `counter ${name} { packets ${packets} bytes ${bytes} }\n`;
    });
    const table = `table ip ${this.name} {\n${declared.join('')}${body}\n}\n`;
    await runScript(this.name, removal(this.name) + table);
    this.#applied = { body, listing: await this.#list() };
  }

  async exists(): Promise<boolean> {
    return (await this.#list()) !== undefined;
  }

  async remove(): Promise<void> {
    await runScript(this.name, removal(this.name));
    this.#applied = undefined;
  }

  async #list(): Promise<string | undefined> {
    const listing = await list(['table', 'ip', this.name]);
    this.#nextCheck = performance.now() + pauseAfterMs(listing);
    for (const [, name = '', packets, bytes] of listing?.matchAll(
      /counter (\S+) \{\s+packets (\d+) bytes (\d+)/g,
    ) ?? []) {
      this.counts.set(name, { packets: Number(packets), bytes: Number(bytes) });
    }
    this.noted = listing?.match(/[\d.]+(?= (timeout \S+ )?expires )/g) ?? [];
    return listing?.replace(/packets \d+ bytes \d+|\s*elements = \{[^}]* expires [^}]*\}/g, '');
  }
}
