import { readFile, rename, writeFile } from 'node:fs/promises';
import { TUNNEL } from '../kernel/layout';
import { run } from '../kernel/run';
import { Cable, CableState } from './Cable';
import { Peer } from './planTunnels';

const KEY_FILE = '/var/lib/atoll/wireguard.key';
const KEEPALIVE_SECONDS = 10;
// WireGuard renews a session after 120 s, and refuses one older than this.
const SESSION_SECONDS = 180;

export class WireGuardCable implements Cable {
  #publicKey?: string;

  async apply(peers: Peer[]): Promise<CableState> {
    const publicKey = (this.#publicKey ??= await loadOrMakeKey());
    const device = await readDevice();
    const set = (...args: (string | number)[]) => run('wg', ['set', TUNNEL.device, ...args]);

    if (device.publicKey !== publicKey || device.port !== TUNNEL.port) {
      await set('private-key', KEY_FILE, 'listen-port', TUNNEL.port);
    }
    // Giving a range to one peer takes it from the other in one step, so the active ones go first.
    for (const peer of peers.toSorted((a, b) => Number(b.active) - Number(a.active))) {
      const allowedIps = peer.allowedIps.toSorted().join(',');
      const found = device.peers.get(peer.publicKey);
      if (
        found?.endpoint === peer.endpoint &&
        found.allowedIps === allowedIps &&
        found.keepalive === KEEPALIVE_SECONDS
      ) {
        continue;
      }
      await set(
        ...['peer', peer.publicKey, 'endpoint', peer.endpoint, 'allowed-ips', allowedIps],
        ...['persistent-keepalive', KEEPALIVE_SECONDS],
      );
    }
    for (const key of device.peers.keys()) {
      if (!peers.some(peer => peer.publicKey === key)) await set('peer', key, 'remove');
    }

    const oldest = Date.now() / 1000 - SESSION_SECONDS;
    const live = peers.filter(peer => (device.peers.get(peer.publicKey)?.handshake ?? 0) > oldest);
    return { publicKey, port: TUNNEL.port, live };
  }
}

/** Returns the public key. The private one goes from its file straight to `wg`. */
async function loadOrMakeKey(): Promise<string> {
  const key = await readFile(KEY_FILE, 'utf8').catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    const made = await run('wg', ['genkey']);
    await writeFile(`${KEY_FILE}.new`, made, { mode: 0o600, flush: true });
    await rename(`${KEY_FILE}.new`, KEY_FILE);
    return made;
  });
  return (await run('wg', ['pubkey'], key)).trim();
}

async function readDevice() {
  const dump = await run('wg', ['show', TUNNEL.device, 'dump']);
  const [[, publicKey, port] = [], ...rows] = dump
    .trim()
    .split('\n')
    .map(line => line.split('\t'));
  const peers = rows.map(([key = '', , endpoint, ranges = '', handshake, , , keepalive]) => {
    const allowedIps = ranges === '(none)' ? '' : ranges.split(',').sort().join(',');
    const peer = {
      endpoint,
      allowedIps,
      handshake: Number(handshake),
      keepalive: Number(keepalive),
    };
    return [key, peer] as const;
  });
  return { publicKey, port: Number(port), peers: new Map(peers) };
}
