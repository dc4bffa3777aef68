import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Daemon, DaemonOptions } from './Daemon';
import { processIdentity } from './processIdentity';
import { waitFor } from './waitFor';

/** Starts a lab's processes and records them on disk, so that exactly those can be ended later. */
export class Supervisor {
  readonly #records: string;
  readonly #running = new Set<Daemon>();
  #closed = false;

  constructor(labDir: string) {
    this.#records = join(labDir, 'processes');
    mkdirSync(this.#records, { recursive: true });
  }

  start(options: DaemonOptions): Daemon {
    if (this.#closed) throw new Error('The lab is closed');
    const daemon = new Daemon(options);
    const { pid } = daemon;
    if (pid === undefined) return daemon;

    const record = join(this.#records, String(pid));
    writeFileSync(record, processIdentity(pid) ?? '');
    this.#running.add(daemon);
    void daemon.ended.then(() => {
      this.#running.delete(daemon);
      rmSync(record, { force: true });
    });
    return daemon;
  }

  /** Ends what an earlier run recorded and did not stop, and tells whether that run crashed. */
  async endLeftovers(): Promise<boolean> {
    const names = await readdir(this.#records);
    for (const name of names) {
      const pid = Number(name);
      const identity = await readFile(join(this.#records, name), 'utf8');
      await waitFor(`process ${pid} of an earlier run to end`, () => {
        if (processIdentity(pid) !== identity) return true;
        process.kill(pid, 'SIGKILL');
        return false;
      });
      await rm(join(this.#records, name));
    }
    return names.length > 0;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#running].map(daemon => daemon.stop()));
  }
}
