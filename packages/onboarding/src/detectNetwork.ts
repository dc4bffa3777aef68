import { ConfigMap, KubeNode } from '@atoll/kube';
import { z } from 'zod';
import { kubeProxySetting } from './detectDataplane';

const onlyIpv4 = (cidrs: string[]) =>
  [...new Set(cidrs.map(cidr => cidr.trim()))].filter(c => z.cidrv4().safeParse(c).success).sort();

/** kube-proxy's configuration has the whole pod range; the nodes have only the parts in use. */
export function detectNetwork(
  kubeProxy: ConfigMap | undefined,
  nodes: KubeNode[],
  serviceCidrs: string[],
): { podCidrs: string[]; serviceCidrs: string[] } {
  const configured = kubeProxySetting(kubeProxy, 'clusterCIDR');
  const whole = onlyIpv4(configured?.split(',') ?? []);
  return {
    podCidrs: whole.length ? whole : onlyIpv4(nodes.flatMap(node => node.spec?.podCIDRs ?? [])),
    serviceCidrs: onlyIpv4(serviceCidrs),
  };
}
