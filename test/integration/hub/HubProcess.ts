import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../../lab';
import { Daemon, DIES_WITH_PARENT } from '../../lab/processes/Daemon';
import { TestHub } from './TestHub';

/** A replica that can be killed or frozen. */
export class HubProcess extends TestHub {
  constructor(dir, database) {
    super({ database });
    this.dir = dir;
  }

  async start() {
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const settings = join(this.dir, `hub-${this.port}.json`);
    await writeFile(settings, JSON.stringify({ port: this.port, database: this.database }));
    this.daemon = new Daemon({
      command: [
        ...DIES_WITH_PARENT,
        process.execPath,
        `--import=${import.meta.resolve('tsx')}`,
        join(import.meta.dirname, 'serveHub.ts'),
        settings,
      ],
      logPath: `${settings}.log`,
    });
    await this.daemon.until('the hub', () => this.as('admin').me());
    return this;
  }

  /** With SIGKILL. */
  async stop() {
    await this.daemon?.stop();
  }

  signal(name) {
    process.kill(this.daemon.pid, name);
  }

  async isLeading() {
    const headers = { authorization: `Bearer ${this.tokenOf('admin')}` };
    return /^atoll_leader 1$/m.test(
      await (await fetch(`${this.url}/api/atoll/v1alpha1/metrics`, { headers })).text(),
    );
  }
}
