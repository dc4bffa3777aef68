import { cidrContains, outermostCidrs } from '@atoll/broker';
import { Link, Network } from '../kernel/readNetwork';

const subnetsOf = (link: Link) =>
  link.addr_info
    .filter(({ family, prefixlen }) => family === 'inet' && prefixlen < 32)
    .map(({ local, prefixlen }) => `${local}/${prefixlen}`);

/**
 * The subnets of the node's interfaces that hold its own address, or a pod's. A cloud's CNI gives
 * pods addresses from these, and Kubernetes is not told their size.
 */
export function nodeSubnets({ links, routes }: Network, address: string): string[] {
  // A node that is a container has a veth for its own interface too.
  const podLinks = new Set<string | undefined>(
    links
      .filter(link => link.linkinfo?.info_kind === 'veth' && !subnetsOf(link).length)
      .map(link => link.ifname),
  );
  const pods = routes
    .filter(({ table, dst, gateway }) => table === 'main' && !gateway && /^[\d.]+$/.test(dst))
    .filter(route => podLinks.has(route.dev))
    .map(route => route.dst);
  return outermostCidrs(
    links
      .flatMap(subnetsOf)
      .filter(subnet => [address, ...pods].some(each => cidrContains(subnet, each))),
  );
}
