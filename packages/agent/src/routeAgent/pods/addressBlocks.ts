import { normalizeCidr } from '@atoll/broker';
import { KubeObject, kubeType } from '@atoll/kube';
import * as z from 'zod';
import { Place } from './locatePods';

/** The kinds in which CNIs say which node has which addresses. */
export const BLOCK_TYPES = [
  kubeType('crd.projectcalico.org/v1', 'BlockAffinity'),
  kubeType('projectcalico.org/v3', 'BlockAffinity'),
  kubeType('cilium.io/v2', 'CiliumNode'),
];

const blockAffinity = z.object({
  spec: z.object({
    node: z.string(),
    cidr: z.string(),
    state: z.enum(['confirmed', '']).optional(),
    deleted: z.literal(['false', '', false]).optional(),
  }),
});
const ciliumNode = z.object({
  spec: z.object({ ipam: z.object({ podCIDRs: z.array(z.string()) }) }),
});
const ipv4Range = z.cidrv4();

export function blocksOf(object: KubeObject): Place[] {
  const affinity = blockAffinity.safeParse(object).data?.spec;
  const node = affinity?.node ?? object.metadata.name;
  const cidrs = affinity ? [affinity.cidr] : ciliumNode.safeParse(object).data?.spec.ipam.podCIDRs;
  return (cidrs ?? [])
    .filter(cidr => ipv4Range.safeParse(cidr).success)
    .map(cidr => ({ cidr: normalizeCidr(cidr), node }));
}
