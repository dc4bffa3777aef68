import { mkdir, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DIRECTORIES } from '../../../kernel/layout';
import { Command, run } from '../../../kernel/run';
import { NoDeviceError } from '../Cable';
import { toPem } from './ipsecKeys';
import { parseSessions, Session } from './parseSessions';
import { Connection, End, keyFileOf, swanctlConfig } from './swanctlConfig';

export const CHARON_SOCKET = 'charon.vici';

const NOT_RUNNING = "strongSwan's charon does not answer";

const swanctl = (args: Command) =>
  run('swanctl', args).catch((error: Error) => {
    throw error.message.includes('connecting to') ? new NoDeviceError(NOT_RUNNING) : error;
  });

/** strongSwan's daemon, which runs in the pod `atoll-tunnel-device`. */
export class Charon {
  #loaded?: string;

  async sessions(): Promise<Session[]> {
    return parseSessions(await swanctl(['--list-sas', '--raw']));
  }

  /** Sessions that are up stay as they are. A daemon that has restarted has a new socket, and knows nothing. */
  async load(own: End, privateKeyFile: string, peers: Connection[]): Promise<void> {
    const socket = await stat(join(DIRECTORIES.untilReboot, CHARON_SOCKET)).catch(() => {
      throw new NoDeviceError(NOT_RUNNING);
    });
    const config = swanctlConfig(own, peers);
    const state = `${socket.ctimeMs} ${own.publicKey} ${config}`;
    if (state === this.#loaded) return;

    const dir = join(tmpdir(), 'swanctl');
    await rm(dir, { recursive: true, force: true });
    for (const name of ['pubkey', 'ecdsa']) await mkdir(join(dir, name), { recursive: true });
    await symlink(privateKeyFile, join(dir, 'ecdsa', 'own.pem'));
    for (const end of [own, ...peers]) {
      await writeFile(join(dir, 'pubkey', keyFileOf(end)), toPem(end.publicKey) ?? '');
    }
    await writeFile(join(dir, 'swanctl.conf'), config);
    await swanctl(['--load-all', '--noprompt', '--file', join(dir, 'swanctl.conf')]);
    this.#loaded = state;
  }

  /** It does not wait for the answer. */
  async dial(name: string): Promise<void> {
    await swanctl(['--initiate', '--ike', name, '--child', name, '--timeout=-1']);
  }

  async end({ id }: Session): Promise<void> {
    await swanctl(['--terminate', '--ike-id', id, '--force']).catch((error: Error) => {
      if (!error.message.includes('no matching SAs')) throw error;
    });
  }
}
