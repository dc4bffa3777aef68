import { randomBytes } from 'node:crypto';
import { ResourceRow, SecretRow } from '../store/rows';
import { Store } from '../store/Store';
import { StoreTransaction } from '../store/StoreTransaction';
import { Keyring } from './Keyring';

const REFERENCES = /secret:[0-9a-f]{24}/g;

export const newReference = () => `secret:${randomBytes(12).toString('hex')}`;

export const isReference = (value: unknown): value is string =>
  typeof value === 'string' && value.match(REFERENCES)?.[0] === value;

/** Secret values, encrypted. A spec, and so its history, contains only their references. */
export class SecretStore {
  constructor(
    private readonly store: Store,
    private readonly keyring: Keyring,
  ) {}

  /** Leaves out those that it does not have, or has no key for. */
  async read(references: string[]): Promise<Map<string, string>> {
    if (!references.length) return new Map();
    return this.#open(await this.store.db<SecretRow>('secrets').whereIn('reference', references));
  }

  async save({ db }: StoreTransaction, secrets: ReadonlyMap<string, string>): Promise<void> {
    for (const [reference, text] of secrets) {
      const { keyId, sealed } = this.keyring.seal(text, reference);
      await db<SecretRow>('secrets')
        .insert({ reference, key_id: keyId, sealed })
        .onConflict('reference')
        .merge();
    }
  }

  /** Deletes those that no resource refers to any more, and moves the rest to the current key. */
  async tidy(): Promise<void> {
    if (!(await this.store.db<SecretRow>('secrets').first('reference'))) return;
    await this.store.write(async transaction => {
      const { db } = transaction;
      const users = await db<ResourceRow>('resources').where('body', 'like', '%secret:%');
      const used = new Set(users.flatMap(row => row.body.match(REFERENCES) ?? []));
      for (const row of await db<SecretRow>('secrets')) {
        const { reference } = row;
        if (!used.has(reference)) await db<SecretRow>('secrets').where({ reference }).delete();
        else if (row.key_id !== this.keyring.currentKeyId)
          await this.save(transaction, this.#open([row]));
      }
    });
  }

  #open(rows: SecretRow[]): Map<string, string> {
    return new Map(
      rows
        .filter(row => this.keyring.has(row.key_id))
        .map(({ reference, key_id: keyId, sealed }) => [
          reference,
          this.keyring.open({ keyId, sealed }, reference),
        ]),
    );
  }
}
