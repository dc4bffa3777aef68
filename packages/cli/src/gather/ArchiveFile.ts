import { randomUUID } from 'node:crypto';
import { createWriteStream, lstatSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMessage } from 'node:util';
import { createGzip } from 'node:zlib';
import { messageOf } from '@atoll/kube';
import { pack } from 'tar-stream';
import { entryPath } from './entryPath';

function cannotWrite(path: string, cause: unknown): Error {
  // Node's own message would name the draft, which the user never asked for.
  const { errno } = cause as NodeJS.ErrnoException;
  const reason = errno ? getSystemErrorMessage(errno) : messageOf(cause);
  return new Error(`Cannot write "${path}": ${reason}`, { cause });
}

/** A `.tar.gz` that only its owner can read. It gets its name once it is whole. */
export class ArchiveFile implements Disposable {
  readonly #draft: string;
  readonly #entries = pack();
  readonly #written: Promise<void>;

  /** Throws at once if the path cannot be written. */
  constructor(
    private readonly path: string,
    private readonly folder: string,
  ) {
    this.#draft = join(dirname(path), `.atoll-gather-${randomUUID()}`);
    let fd;
    try {
      if (/(^|[/\\])$|^-$/.test(path)) throw new Error('it must be the name of a file');
      // The rename would replace a device or a link, and fail on a folder.
      if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
        throw new Error('it exists, and is not a regular file');
      fd = openSync(this.#draft, 'wx', 0o600);
    } catch (error) {
      throw cannotWrite(path, error);
    }
    const file = createWriteStream(this.#draft, { fd, flush: true });
    this.#written = pipeline(this.#entries, createGzip(), file);
    this.#written.catch(() => {});
  }

  /** Resolves when there is room for more. A failure to write is thrown by `finish`. */
  async add(names: string[], content: string): Promise<void> {
    if (this.#entries.destroyed) return;
    const header = { name: entryPath([this.folder, ...names]), mode: 0o600 };
    const taken = new Promise(resolve =>
      this.#entries.entry(header, content, resolve).on('error', resolve),
    );
    await Promise.race([taken, this.#written]).catch(() => {});
  }

  async finish(): Promise<void> {
    try {
      this.#entries.finalize();
      await this.#written;
      renameSync(this.#draft, this.path);
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }

  [Symbol.dispose](): void {
    this.#entries.destroy();
    rmSync(this.#draft, { force: true });
  }
}
