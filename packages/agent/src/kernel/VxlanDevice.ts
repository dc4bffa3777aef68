import { linkNamed, Network, readNetwork } from './readNetwork';
import { Command, runBatch } from './run';

export interface VxlanNeighbour {
  /** The next hop that routes name. */
  address: string;
  /** Where the outer packet goes. */
  endpoint: string;
}

/** Every node can work out every other's, so VXLAN needs no ARP or learning. */
function macOf(address: string): string {
  const octets = address.split('.').map(octet => Number(octet).toString(16).padStart(2, '0'));
  return ['02', 'a7', ...octets].join(':');
}

/** A VXLAN device whose network identifier is its port. */
export class VxlanDevice {
  constructor(private readonly layout: { device: string; port: number }) {}

  /**
   * Returns the network as it is afterwards.
   * @param address What others name as their next hop.
   * @param local The source of the outer packets.
   */
  async ensure(
    network: Network,
    { address, local, mtu }: { address: string; local: string; mtu: number },
  ) {
    const { device, port } = this.layout;
    const link = linkNamed(network, device);
    const live = link?.linkinfo?.info_data;
    const commands: Command[] = [];
    const settings = ['address', macOf(address), 'mtu', mtu, 'up'];
    if (!link || live?.id !== port || live.port !== port || live.local !== local) {
      if (link) commands.push(['link', 'delete', device]);
      const vxlan = ['id', port, 'dstport', port, 'local', local, 'nolearning'];
      commands.push(['link', 'add', device, ...settings, 'type', 'vxlan', ...vxlan]);
    } else if (link.mtu !== mtu || link.address !== macOf(address) || !link.flags.includes('UP')) {
      commands.push(['link', 'set', 'dev', device, ...settings]);
    }
    await runBatch('ip', commands);
    return commands.length ? readNetwork() : network;
  }

  async readEndpoints(): Promise<VxlanEndpoints> {
    const output = await runBatch('bridge', [['fdb', 'show', 'dev', this.layout.device]]);
    return new VxlanEndpoints(JSON.parse(output) as { mac: string; dst?: string }[]);
  }

  async setNeighbours(wanted: VxlanNeighbour[], network: Network, live: VxlanEndpoints) {
    const on = ['dev', this.layout.device];
    const macs = new Set(wanted.map(each => macOf(each.address)));
    await runBatch('bridge', [
      ...wanted
        .filter(({ address, endpoint }) => live.of(address) !== endpoint)
        .map(({ address, endpoint }) => ['fdb', 'replace', macOf(address), ...on, 'dst', endpoint]),
      ...[...live.byMac.keys()]
        .filter(mac => !macs.has(mac))
        .map(mac => ['fdb', 'del', mac, ...on]),
    ]);

    const known = network.neighbours.filter(each => each.dev === this.layout.device);
    const macByAddress = new Map(known.map(each => [each.dst, each.lladdr]));
    await runBatch('ip', [
      ...wanted
        .filter(({ address }) => macByAddress.get(address) !== macOf(address))
        .map(({ address }) => ['neigh', 'replace', address, 'lladdr', macOf(address), ...on]),
      ...known
        .filter(({ dst }) => !macs.has(macOf(dst)))
        .map(({ dst }) => ['neigh', 'del', dst, ...on]),
    ]);
  }
}

/** A device's forwarding table. */
class VxlanEndpoints {
  readonly byMac: Map<string, string | undefined>;

  constructor(entries: { mac: string; dst?: string }[]) {
    this.byMac = new Map(entries.map(each => [each.mac, each.dst]));
  }

  of(address: string): string | undefined {
    return this.byMac.get(macOf(address));
  }
}
