import { crc32 } from 'node:zlib';
import knex from 'knex';
import { join } from 'node:path';
import { freePort, waitFor } from '../../lab';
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

  async metric(name) {
    const lines = (await (await this.get('atoll/v1alpha1/metrics')).text()).split('\n');
    return lines
      .filter(line => line.startsWith(`${name} `) || line.startsWith(`${name}{`))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }
}

/** Resolves once these replicas hold all shards between them, each an even share. */
export const untilShared = replicas =>
  waitFor('an even share of the shards', async () => {
    const counts = await Promise.all(replicas.map(each => each.metric('atoll_shards')));
    const total = counts.reduce((sum, count) => sum + count);
    return total === 256 && Math.max(...counts) - Math.min(...counts) <= 1;
  });

/** The replica that plans a project, or works on a cluster. A holder's name has its process's number. */
export async function holderOf(name, replicas, postgres) {
  const db = knex({
    ...postgresAt(postgres),
    connection: { ...postgresAt(postgres).connection, database: 'backstage_plugin_atoll' },
  });
  try {
    const { holder } = await db('shards')
      .where({ id: crc32(name) % 256 })
      .first();
    return replicas.find(each => holder?.split(' ')[1] === `${each.pid}`);
  } finally {
    await db.destroy();
  }
}
