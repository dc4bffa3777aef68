import {
  addressAt,
  cidrContains,
  cidrsOverlap,
  GatewaySpec,
  isInRanges,
  MemberSpec,
  normalizeCidr,
  routedCidrs,
  sizeOf,
} from '@atoll/broker';
import { hashOf } from '@atoll/kube';

export interface TunnelInputs {
  cluster: string;
  node: string;
  members: MemberSpec[];
  /** Of two that claim one key or address, the earlier keeps it. */
  gateways: GatewaySpec[];
  /** What no route may cover, by address: this cluster's nodes, and the broker. */
  spared: Map<string, string>;
}

/** A remote gateway. */
export interface Peer extends GatewaySpec {
  probeAddress: string;
}

export interface RemoteMember {
  cluster: string;
  /** As they are routed. */
  ranges: string[];
  peers: Peer[];
}

export interface TunnelPlan {
  /** This gateway's address inside the tunnels. */
  probeAddress: string;
  localPods: string[];
  localServices: string[];
  globalCidrs?: MemberSpec['globalCidrs'];
  sharesSubnet: boolean;
  remotes: RemoteMember[];
  /** Machines inside the remote ranges that are not pods, and are reached outside the tunnels. */
  outside: string[];
  /** Other members' ranges and gateways that are left out, because they would cut something off. */
  refused: string[];
}

/** It keeps the one that it has published, unless a sibling with an earlier name has that too. */
function chooseProbeAddress(range: string, node: string, own: GatewaySpec[]): string | undefined {
  const published = own.find(each => each.node === node)?.probeAddress;
  const isLost = own.some(each => each.node < node && each.probeAddress === published);
  if (published && cidrContains(range, published) && !isLost) return published;
  const [size, start] = [sizeOf(range), parseInt(hashOf(node, 6), 16)];
  return Array.from({ length: size }, (_, step) => addressAt(range, (start + step) % size)).find(
    address => !own.some(each => each.probeAddress === address),
  );
}

/** The list of the gateway with the highest term counts, since one that is off still has a record. */
export function machinesOf(cluster: string, gateways: GatewaySpec[]): string[] {
  const [newest] = gateways
    .filter(each => each.cluster === cluster)
    .sort((a, b) => (b.term ?? 0) - (a.term ?? 0));
  return newest?.machines ?? [];
}

/** `undefined` when the member list has no place for this gateway, and so cannot be the whole truth. */
export function planTunnels({
  cluster,
  node,
  members,
  gateways,
  spared,
}: TunnelInputs): TunnelPlan | undefined {
  const self = members.find(member => member.cluster === cluster);
  const own = gateways.filter(each => each.cluster === cluster);
  const probeAddress = self?.probeCidr && chooseProbeAddress(self.probeCidr, node, own);
  if (!self || !probeAddress) return undefined;

  const localPods = self.podCidrs.map(normalizeCidr);
  const localServices = self.serviceCidrs.map(normalizeCidr);
  const refused: string[] = [];
  const taken = [...localPods, ...localServices];
  function claimRange(range: string, { cluster: owner, serviceCidrs, hosts }: MemberSpec): boolean {
    // The hub lets two members have one Service range. Each then means its own by it.
    const isAlsoOwn = self?.unroutedCidrs?.some(own => cidrsOverlap(range, own));
    if (isAlsoOwn && serviceCidrs.map(normalizeCidr).includes(range)) return false;
    const covered = [...spared].find(
      ([address]) => cidrContains(range, address) && !hosts?.includes(address),
    );
    const clash = taken.find(other => cidrsOverlap(range, other));
    if (covered) refused.push(`${range} of ${owner} covers ${covered[1]} at ${covered[0]}`);
    else if (clash) refused.push(`${range} of ${owner} overlaps ${clash}`);
    else taken.push(range);
    return !covered && !clash;
  }
  const others = members.filter(each => each !== self);
  const remotes = others.map(member => ({
    cluster: member.cluster,
    ranges: routedCidrs(member).filter(range => claimRange(range, member)),
    peers: new Array<Peer>(),
  }));

  const routed = remotes.flatMap(remote => remote.ranges);
  const isInOwnRange = (owner: string, address: string) =>
    isInRanges(remotes.find(remote => remote.cluster === owner)?.ranges ?? [], address);
  const outside = others.flatMap(({ cluster: owner, hosts }) =>
    hosts
      ? [...hosts, ...machinesOf(owner, gateways)].filter(address => isInOwnRange(owner, address))
      : [],
  );
  const claimed = new Set(own.map(each => each.publicKey));
  for (const gateway of gateways) {
    const { probeAddress: inner, publicKey, address } = gateway;
    const range = others.find(member => member.cluster === gateway.cluster)?.probeCidr;
    if (!range || !inner || !cidrContains(range, inner) || claimed.has(inner)) continue;
    const name = `The gateway ${gateway.node} of ${gateway.cluster}`;
    const isAmongItsPods = isInOwnRange(gateway.cluster, address);
    if (publicKey && claimed.has(publicKey)) {
      refused.push(`${name} has the key of another gateway`);
    } else if (isInRanges(routed, address) && !isAmongItsPods && !gateway.publicAddress) {
      refused.push(`${name} is at ${address}, inside a routed range`);
    } else {
      claimed.add(inner).add(publicKey);
      // A new node's record may come before the hub has listed it.
      if (isAmongItsPods) outside.push(address);
      remotes
        .find(remote => remote.cluster === gateway.cluster)
        ?.peers.push({ ...gateway, probeAddress: inner });
    }
  }
  return {
    probeAddress,
    localPods,
    localServices,
    globalCidrs: self.globalCidrs,
    sharesSubnet: self.hosts !== undefined,
    remotes,
    outside: [...new Set(outside)].sort(),
    refused,
  };
}
