import { run } from './run';

/** An nftables table of our own, replaced whole in one transaction. */
export class NftTable {
  #applied?: { body: string; listing: string };

  constructor(private readonly name: string) {}

  async sync(body: string): Promise<void> {
    // nft prints rules in its own words, so drift shows only against an earlier listing.
    if (body === this.#applied?.body) {
      const listing = await this.#list().catch(() => undefined);
      if (listing === this.#applied.listing) return;
    }
    const table = `table ip ${this.name}`;
    await run('nft', [`add ${table}\ndelete ${table}\n${table} {\n${body}\n}`]);
    this.#applied = { body, listing: await this.#list() };
  }

  #list(): Promise<string> {
    return run('nft', ['--stateless', 'list', 'table', 'ip', this.name]);
  }
}
