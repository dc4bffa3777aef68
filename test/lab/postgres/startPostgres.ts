import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { freePort } from '../network/freePort';
import { Daemon, DIES_WITH_PARENT } from '../processes/Daemon';
import { run } from '../processes/run';

const host = '127.0.0.1';
const user = 'postgres';

export interface Postgres {
  host: string;
  port: number;
  user: string;
  password: string;
  stop: () => Promise<void>;
}

/** A real PostgreSQL server on loopback, whose data stays in `dir`. */
export async function startPostgres(dir: string, chosenPort?: number): Promise<Postgres> {
  const data = resolve(dir, 'data');
  const passwordPath = resolve(dir, 'password');
  if (!existsSync(data)) {
    const draft = `${data}.new`;
    await mkdir(dir, { recursive: true });
    await rm(draft, { recursive: true, force: true });
    await writeFile(passwordPath, randomBytes(24).toString('hex'), { mode: 0o600 });
    const access = [`--username=${user}`, `--pwfile=${passwordPath}`, '--auth=scram-sha-256'];
    await run(unprivileged(['initdb', ...access, '-E', 'UTF8', '--no-locale', '--no-sync', draft]));
    await rename(draft, data);
  }

  const port = chosenPort ?? (await freePort());
  const listen = ['-h', host, '-p', `${port}`, '--unix-socket-directories='];
  const server = new Daemon({
    command: unprivileged([...DIES_WITH_PARENT, 'postgres', '-D', data, ...listen]),
    logPath: join(dir, 'postgres.log'),
    stopBy: 'SIGINT',
  });
  try {
    await server.until('PostgreSQL', () => run(['pg_isready', '-h', host, '-p', `${port}`]));
  } catch (error) {
    await server.stop();
    throw error;
  }
  const password = await readFile(passwordPath, 'utf8');
  return { host, port, user, password, stop: () => server.stop() };
}

/** PostgreSQL refuses to run as root. Under another id in a user namespace, it keeps root's files. */
function unprivileged(command: string[]): string[] {
  if (process.getuid?.() !== 0) return command;
  return ['unshare', '--map-user=65534', '--map-group=65534', ...command];
}
