import { addressAt, IPSEC_RANGE, offsetIn, PROBE_RANGE } from '@atoll/broker';
import { hashOf } from '@atoll/kube';
import { CABLES, IPSEC, NFT_TABLES, ROUTE_TABLES } from '../../../kernel/layout';
import { addressesOf, linkNamed, Network, readNetwork } from '../../../kernel/readNetwork';
import { removeFromNode } from '../../../kernel/removeFromNode';
import { Command, run, runBatch } from '../../../kernel/run';
import { Peer } from '../../planTunnels';
import { Cable, OwnEnd, Traffic, WantedPeer } from '../Cable';
import { GatewayKey } from '../GatewayKey';
import { VxlanLink } from '../VxlanLink';
import { Charon } from './Charon';
import { IPSEC_KEY, toPem } from './ipsecKeys';
import { planSessions, workingSession } from './planSessions';

const { device } = CABLES.ipsec;
const { innerPort: port, sink } = IPSEC;
/** Where ESP runs outside the kernel, strongSwan makes a device of such a name. */
const USERSPACE_DEVICE = '"ipsec*"';

/**
 * Only what ESP has decrypted gets in, and only what it will encrypt gets out. Untracked, those packets
 * are masqueraded by no CNI.
 */
const HOOKS = `
  chain untracked-in {
    type filter hook prerouting priority raw;
    ip saddr ${IPSEC_RANGE} notrack
  }
  chain send {
    type filter hook output priority raw;
    ip daddr ${IPSEC_RANGE} notrack goto to-peers
  }
  chain receive {
    type filter hook input priority filter;
    udp dport ${port} meta ipsec exists goto from-peers
    udp dport ${port} iifname ${USERSPACE_DEVICE} goto from-peers
    udp dport ${port} counter drop
    ip daddr ${IPSEC_RANGE} drop
  }
  chain from-pods {
    type filter hook forward priority filter;
    ip daddr ${IPSEC_RANGE} counter drop
  }
  chain no-plaintext {
    type filter hook postrouting priority filter;
    ip daddr ${IPSEC_RANGE} oifname != ${USERSPACE_DEVICE} rt ipsec missing counter drop
  }`;

const innerOf = (probeAddress: string) =>
  addressAt(IPSEC_RANGE, offsetIn(PROBE_RANGE, probeAddress));

function deviceCommands(network: Network, inner: string): Command[] {
  const link = linkNamed(network, sink);
  const addresses = link ? addressesOf([link]) : [];
  return [
    ...(link ? [] : [['link', 'add', sink, 'type', 'bridge']]),
    ...(link?.flags.includes('UP') ? [] : [['link', 'set', sink, 'arp', 'off', 'up']]),
    ...(addresses.includes(inner) ? [] : [['address', 'add', `${inner}/32`, 'dev', sink]]),
    ...addresses
      .filter(each => each !== inner)
      .map(each => ['address', 'delete', `${each}/32`, 'dev', sink]),
  ];
}

/**
 * VXLAN inside ESP. Each pair of gateways has a session between two addresses of its own, so standbys
 * stay warm, and a failover changes only a route.
 */
export class IpsecCable implements Cable {
  readonly name = 'ipsec';
  readonly key = new GatewayKey(IPSEC_KEY);
  readonly routes = [{ cidr: IPSEC_RANGE, device: sink }];
  readonly #link = new VxlanLink({ device, port, table: NFT_TABLES.ipsec, hooks: () => HOOKS });
  readonly #charon = new Charon();
  /** By the connection's name. */
  #known = new Map<string, { isUsable: boolean; dialled?: { endpoint: string; at: number } }>();

  async ensureDevice(before: Network, own: OwnEnd): Promise<Network> {
    const inner = innerOf(own.probeAddress);
    const network = await this.#link.ensure(before, own, inner);
    const commands = deviceCommands(network, inner);
    await runBatch('ip', commands);
    return commands.length ? readNetwork() : network;
  }

  async setPeers(
    wanted: () => WantedPeer[],
    network: Network,
    { probeAddress }: OwnEnd,
  ): Promise<Map<string, Traffic>> {
    const own = { inner: innerOf(probeAddress), publicKey: this.key.publicKey ?? '' };
    const sessions = await this.#charon.sessions();
    const peers = this.#withNames(wanted(), own);
    const traffic = await this.#link.setPeers(
      peers.map(peer => ({ ...peer, addresses: [peer.inner], choose: () => peer.inner })),
      network,
    );
    await this.#charon.load(own, this.key.file, peers);

    const { dial, end } = planSessions(peers, sessions);
    for (const session of end) await this.#charon.end(session);
    for (const { name, endpoint } of dial) {
      this.#known.set(name, { isUsable: true, dialled: { endpoint, at: performance.now() } });
      await this.#charon.dial(name);
    }

    const byName = Map.groupBy(sessions, each => each.name);
    return new Map(
      peers.map(({ name, probeAddress: peer }) => {
        const { endpoint, keyAgeSeconds: age } = workingSession(byName.get(name)) ?? {};
        const { sentBytes = 0, receivedBytes = 0 } = traffic.get(peer) ?? {};
        const lastHandshake =
          age === undefined ? undefined : new Date(Date.now() - age * 1000).toJSON();
        return [peer, { endpoint, sentBytes, receivedBytes, lastHandshake }];
      }),
    );
  }

  nextHop(peer: Peer): string {
    return peer.probeAddress;
  }

  /** A daemon that was killed has left its rule, and in the kernel its policies and keys. */
  async remove(): Promise<void> {
    await removeFromNode({
      tables: [ROUTE_TABLES.ipsec],
      devices: [device, sink],
      nftTables: [NFT_TABLES.ipsec],
    });
    await run('bash', ['/app/forget-sessions.sh']);
  }

  /** Leaves out those without a usable key. */
  #withNames(peers: WantedPeer[], own: { inner: string; publicKey: string }) {
    const before = this.#known;
    this.#known = new Map();
    return peers.flatMap(peer => {
      const [inner, publicKey = ''] = [innerOf(peer.probeAddress), peer.ipsecKey];
      const name = `${peer.cluster}-${hashOf([own, inner, publicKey], 12)}`;
      const known = before.get(name) ?? { isUsable: toPem(publicKey) !== undefined };
      this.#known.set(name, known);
      if (!known.isUsable) return [];
      const dialledAt = known.dialled?.endpoint === peer.endpoint ? known.dialled.at : -Infinity;
      const dialledMsAgo = performance.now() - dialledAt;
      return { ...peer, name, inner, publicKey, dialledMsAgo, goesFirst: own.inner < inner };
    });
  }
}
