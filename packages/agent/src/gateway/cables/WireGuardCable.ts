import { readFile } from 'node:fs/promises';
import { CABLES } from '../../kernel/layout';
import { linkNamed, Network, readNetwork } from '../../kernel/readNetwork';
import { removeFromNode } from '../../kernel/removeFromNode';
import { run, runBatch } from '../../kernel/run';
import { Cable, NoDeviceError, OwnEnd, Traffic, WantedPeer } from './Cable';
import { GatewayKey } from './GatewayKey';

const layout = CABLES.wireguard;

const allowedIpsOf = (peer: WantedPeer) =>
  [`${peer.probeAddress}/32`, ...(peer.leads ? peer.ranges : [])].sort().join();

/** The probes keep its sessions and NAT mappings alive, so it sets no keepalive. */
export class WireGuardCable implements Cable {
  readonly name = 'wireguard';
  readonly key = new GatewayKey({
    fileName: 'wireguard.key',
    revisionFileName: 'key-revision.json',
    generate: () => run('wg', ['genkey']),
    publicKeyOf: async privateKey => (await run('wg', ['pubkey'], privateKey)).trim(),
  });

  async ensureDevice(network: Network, { mtu }: OwnEnd): Promise<Network> {
    const link = linkNamed(network, layout.device);
    if (!link) throw new NoDeviceError(`${layout.device} does not exist yet`);
    if (link.mtu === mtu && link.flags.includes('UP')) return network;
    await runBatch('ip', [['link', 'set', 'dev', layout.device, 'mtu', mtu, 'up']]);
    return readNetwork();
  }

  async setPeers(peers: () => WantedPeer[]): Promise<Map<string, Traffic>> {
    const device = await readDevice();
    const traffic = new Map<string, Traffic>();
    const changes: (string | number)[] = [];
    if (device.publicKey !== this.key.publicKey) await this.#giveKey();
    if (device.port !== layout.port) changes.push('listen-port', layout.port);
    // Giving a range to one peer takes it from the other in one step, so the leaders go first.
    for (const peer of peers().toSorted((a, b) => Number(b.leads) - Number(a.leads))) {
      if (!peer.publicKey) continue;
      const live = device.peers.get(peer.publicKey);
      device.peers.delete(peer.publicKey);
      if (live) traffic.set(peer.probeAddress, live.traffic);

      const allowedIps = allowedIpsOf(peer);
      const { endpoint } = peer;
      const isPlaced =
        live?.traffic.endpoint && (peer.mayStay || live.traffic.endpoint === endpoint);
      const settings = [
        ...(isPlaced ? [] : ['endpoint', endpoint]),
        ...(live?.allowedIps === allowedIps ? [] : ['allowed-ips', allowedIps]),
      ];
      if (settings.length) changes.push('peer', peer.publicKey, ...settings);
    }
    for (const key of device.peers.keys()) changes.push('peer', key, 'remove');
    if (changes.length) await run('wg', ['set', layout.device, ...changes]);
    return traffic;
  }

  async moveRanges(peers: WantedPeer[]): Promise<void> {
    const changes = peers.flatMap(peer =>
      peer.publicKey ? ['peer', peer.publicKey, 'allowed-ips', allowedIpsOf(peer)] : [],
    );
    await run('wg', ['set', layout.device, ...changes]);
  }

  nextHop(): undefined {
    return undefined;
  }

  remove(): Promise<void> {
    return removeFromNode({ tables: [], devices: [layout.device], nftTables: [] });
  }

  /**
   * Ubuntu's AppArmor profile for `wg` lets it open a pipe, but no file outside /etc/wireguard.
   * `cat` makes that pipe, since what Node gives a child is a socket, which cannot be opened.
   */
  async #giveKey(): Promise<void> {
    const script = 'cat | wg set "$0" private-key /dev/stdin';
    await run('sh', ['-c', script, layout.device], await readFile(this.key.file, 'utf8'));
  }
}

async function readDevice() {
  const dump = await run('wg', ['show', layout.device, 'dump']);
  const [[, publicKey, port] = [], ...rows] = dump
    .trim()
    .split('\n')
    .map(line => line.split('\t'));
  const peers = rows.map(([key = '', , endpoint, ranges = '', handshake, received, sent]) => {
    const traffic: Traffic = {
      endpoint: endpoint === '(none)' ? undefined : endpoint,
      sentBytes: Number(sent),
      receivedBytes: Number(received),
      lastHandshake: Number(handshake) ? new Date(Number(handshake) * 1000).toJSON() : undefined,
    };
    return [key, { allowedIps: ranges.split(',').sort().join(), traffic }] as const;
  });
  return { publicKey, port: Number(port), peers: new Map(peers) };
}
