import { cidrsOverlap, outermostCidrs } from '@atoll/broker';
import { z } from 'zod';
import { hasCloudAddresses } from './detectCni';
import { kubeProxySettings, rancherArguments } from './kubeProxySettings';
import { NetworkFacts } from './NetworkSigns';

const RANCHER_DEFAULT = '10.42.0.0/16';
const CILIUM_DEFAULT = '10.0.0.0/8';
const ipv4Range = z.cidrv4();

export const onlyIpv4 = (cidrs: string[]) =>
  outermostCidrs(cidrs.map(cidr => cidr.trim()).filter(cidr => ipv4Range.safeParse(cidr).success));

/** `subnet` means that pods take addresses from their nodes' subnets, which no API names. */
type Ranges = string[] | 'subnet';

function ciliumRanges({
  config,
  nodeRanges,
}: NonNullable<NetworkFacts['cilium']>): Ranges | undefined {
  const { ipam = 'cluster-pool', 'cni-chaining-mode': chaining = 'none' } = config;
  if (!['none', 'portmap'].includes(chaining)) return undefined;
  if (['eni', 'azure', 'alibabacloud'].includes(ipam)) return 'subnet';
  if (ipam === 'multi-pool') return nodeRanges;
  if (ipam !== 'cluster-pool') return undefined;
  // Nobody has set the default pool aside for pods: it contains most clusters' nodes and Services.
  const pools = (config['cluster-pool-ipv4-cidr'] ?? CILIUM_DEFAULT).split(/[\s,]+/);
  return [...pools.filter(pool => pool !== CILIUM_DEFAULT), ...nodeRanges];
}

/** The ranges of both families, from whoever gives pods their addresses. */
export function detectPodRanges(facts: NetworkFacts): Ranges {
  const { calico, cilium, openShift, nodes } = facts;
  const own = (cilium && ciliumRanges(cilium)) ?? (calico?.hasBlocks ? calico.pools : undefined);
  if (own) return own;
  if (openShift) return openShift.podCidrs;
  if (hasCloudAddresses(facts)) return 'subnet';

  // The nodes have only the parts in use, but may have some from a range that was added later.
  const inUse = nodes.flatMap(node => node.spec?.podCIDRs ?? []);
  const { clusterCidrs } = kubeProxySettings(facts);
  const hasRancherDefault =
    !clusterCidrs.length &&
    rancherArguments(facts) &&
    onlyIpv4(inUse).every(range => cidrsOverlap(range, RANCHER_DEFAULT));
  return [...clusterCidrs, ...(hasRancherDefault ? [RANCHER_DEFAULT] : []), ...inUse];
}
