import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { DIRECTORIES } from '../../kernel/layout';
import { Saved } from '../../runtime/Saved';

export interface KeyKind {
  fileName: string;
  /** Holds the revision of the set's keys for which it was made. */
  revisionFileName: string;
  generate(): Promise<string>;
  publicKeyOf(privateKey: string): Promise<string>;
}

/** A key pair that is made on the gateway. The private key goes to the cable's daemon, and nowhere else. */
export class GatewayKey {
  readonly file: string;
  publicKey?: string;
  readonly #revision: Saved<string>;

  constructor(private readonly kind: KeyKind) {
    this.file = `${DIRECTORIES.lasting}/${kind.fileName}`;
    this.#revision = new Saved(`${DIRECTORIES.lasting}/${kind.revisionFileName}`);
  }

  async load(revision = ''): Promise<void> {
    if (!existsSync(this.file)) return this.replace(revision);
    this.publicKey ??= await this.kind.publicKeyOf(await readFile(this.file, 'utf8'));
  }

  isOutdated(revision = ''): boolean {
    return this.publicKey !== undefined && (this.#revision.value ?? '') !== revision;
  }

  async replace(revision = ''): Promise<void> {
    const privateKey = await this.kind.generate();
    await writeFile(`${this.file}.new`, privateKey, { mode: 0o600, flush: true });
    await rename(`${this.file}.new`, this.file);
    this.#revision.set(revision);
    this.publicKey = undefined;
    await this.load(revision);
  }

  async remove(): Promise<void> {
    this.publicKey = undefined;
    await Promise.all([rm(this.file, { force: true }), this.#revision.remove()]);
  }
}
