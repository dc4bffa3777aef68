import { CABLES } from '../../kernel/layout';
import { linkNamed, Network, readNetwork } from '../../kernel/readNetwork';
import { run, runBatch } from '../../kernel/run';
import { Cable, Traffic, WantedPeer } from './Cable';
import { WireGuardKey } from './WireGuardKey';

const layout = CABLES.wireguard;

const allowedIpsOf = (peer: WantedPeer) =>
  [`${peer.probeAddress}/32`, ...peer.ranges].sort().join();

export class NoDeviceError extends Error {
  override readonly name = 'NoDeviceError';
}

/** The probes keep its sessions and NAT mappings alive, so it sets no keepalive. */
export class WireGuardCable implements Cable {
  readonly layout = layout;

  constructor(private readonly key: WireGuardKey) {}

  get publicKey(): string | undefined {
    return this.key.publicKey;
  }

  async ensureDevice(network: Network, { mtu }: { mtu: number }): Promise<Network> {
    const link = linkNamed(network, layout.device);
    if (!link)
      throw new NoDeviceError(
        `${layout.device} does not exist yet; see this node's atoll-tunnel-device pod`,
      );
    if (link.mtu === mtu && link.flags.includes('UP')) return network;
    await runBatch('ip', [['link', 'set', 'dev', layout.device, 'mtu', mtu, 'up']]);
    return readNetwork();
  }

  async setPeers(peers: WantedPeer[]): Promise<Map<string, Traffic>> {
    const device = await readDevice();
    const traffic = new Map<string, Traffic>();
    const changes: (string | number)[] = [];
    if (device.publicKey !== this.publicKey) await this.key.giveTo(layout.device);
    if (device.port !== layout.port) changes.push('listen-port', layout.port);
    // Giving a range to one peer takes it from the other in one step, so the leaders go first.
    for (const peer of peers.toSorted((a, b) => b.ranges.length - a.ranges.length)) {
      if (!peer.publicKey) continue;
      const live = device.peers.get(peer.publicKey);
      device.peers.delete(peer.publicKey);
      if (live) traffic.set(peer.probeAddress, live.traffic);

      const allowedIps = allowedIpsOf(peer);
      const endpoint = `${peer.endpoint}:${peer.port}`;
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
