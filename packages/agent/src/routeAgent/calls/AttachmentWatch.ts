import { FSWatcher, watch } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Attachment, parseAttachments } from './parseAttachments';

/**
 * The node's pods, from the container runtime's own notes. It writes them before a pod's first container
 * starts, a second or more before the API server hears of the address, and they need no API server.
 */
export class AttachmentWatch {
  readonly #files = new Map<string, { writtenAt: number; attachments: Attachment[] }>();
  readonly #watcher: FSWatcher;

  constructor(
    private readonly folder: string,
    onChange: () => void,
  ) {
    // After an error, the next round of repair still reads the folder.
    this.#watcher = watch(folder, onChange).on('error', onChange);
  }

  /** Oldest first. A file's name has its sandbox's id, so one that was read whole is not read again. */
  async read(): Promise<Attachment[]> {
    const names = new Set(await readdir(this.folder));
    for (const name of this.#files.keys()) if (!names.has(name)) this.#files.delete(name);
    for (const name of names.difference(this.#files)) {
      const path = join(this.folder, name);
      try {
        const attachments = parseAttachments(await readFile(path, 'utf8'));
        this.#files.set(name, { attachments, writtenAt: (await stat(path)).mtimeMs });
      } catch {
        // It is gone again, or still being written. The runtime's next write wakes the reader.
      }
    }
    return [...this.#files.values()]
      .sort((a, b) => a.writtenAt - b.writtenAt)
      .flatMap(file => file.attachments);
  }

  stop(): void {
    this.#watcher.close();
  }
}
