import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { DIRECTORIES } from '../../kernel/layout';
import { run } from '../../kernel/run';
import { Saved } from '../../runtime/Saved';

/** The gateway's key pair. The private key goes to `wg` on its standard input, and nowhere else. */
export class WireGuardKey {
  readonly #file = `${DIRECTORIES.lasting}/wireguard.key`;
  publicKey?: string;
  readonly #revision = new Saved<string>(`${DIRECTORIES.lasting}/key-revision.json`);

  async load(revision = ''): Promise<void> {
    if (this.publicKey && existsSync(this.#file)) return;
    if (!existsSync(this.#file)) return this.replace(revision);
    this.publicKey = (await run('wg', ['pubkey'], await readFile(this.#file, 'utf8'))).trim();
  }

  isOutdated(revision = ''): boolean {
    return this.publicKey !== undefined && (this.#revision.value ?? '') !== revision;
  }

  async replace(revision = ''): Promise<void> {
    await writeFile(`${this.#file}.new`, await run('wg', ['genkey']), { mode: 0o600, flush: true });
    await rename(`${this.#file}.new`, this.#file);
    this.#revision.set(revision);
    this.publicKey = undefined;
    await this.load(revision);
  }

  /**
   * Ubuntu's AppArmor profile for `wg` lets it open a pipe, but no file outside /etc/wireguard.
   * `cat` makes that pipe, since what Node gives a child is a socket, which cannot be opened.
   */
  async giveTo(device: string): Promise<void> {
    const script = 'cat | wg set "$0" private-key /dev/stdin';
    await run('sh', ['-c', script, device], await readFile(this.#file, 'utf8'));
  }

  async remove(): Promise<void> {
    await Promise.all([rm(this.#file, { force: true }), this.#revision.remove()]);
  }
}
