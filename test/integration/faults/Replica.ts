import { join } from 'node:path';
import { freePort } from '../../lab';
import { Portal } from '../../lab/portal/Portal';
import { ENCRYPTION_KEY, postgresAt } from '../hub/TestHub';

/** One of several real portals on one PostgreSQL. It can be killed or frozen. */
export class Replica extends Portal {
  static async on(postgres, dir, config = {}) {
    const port = await freePort();
    const { client, connection } = postgresAt(postgres);
    return new Replica({
      dir: join(dir, `portal-${port}`),
      port,
      agentImage: 'atoll.local/agent:unbuilt',
      config: {
        backend: { database: { client, connection: { ...connection, directory: null } } },
        ...config,
        atoll: { encryptionKeys: [ENCRYPTION_KEY], ...config.atoll },
      },
    });
  }

  async start() {
    await super.start();
    this.headers = { authorization: `Bearer ${await this.token('admin')}` };
    this.admin = await this.client('admin');
  }

  signal(name) {
    process.kill(this.pid, name);
  }

  async kill() {
    if (this.pid) this.signal('SIGKILL');
    await this.stop();
  }

  get(path) {
    return fetch(`${this.url}/api/${path}`, { headers: this.headers });
  }

  async isLeading() {
    return /^atoll_leader 1$/m.test(await (await this.get('atoll/v1alpha1/metrics')).text());
  }
}
