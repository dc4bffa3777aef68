import { addressAt, cidrContains, isInRanges, normalizeCidr, offsetIn } from './cidrs';
import { MemberSpec } from './records';

/** The gateways' own addresses inside the tunnels. No member may use any of it. */
export const PROBE_RANGE = '241.255.0.0/16';
/** The two ends of each IPsec tunnel. No member of a set with that cable may use any of it. */
export const IPSEC_RANGE = '241.254.0.0/16';

/** Whether it may be one of that member's pods, and so an endpoint that others are sent to. */
export const isPodAddress = ({ podCidrs, hosts }: MemberSpec, address: string) =>
  isInRanges(podCidrs, address) && !hosts?.includes(address);

type Translating = Pick<MemberSpec, 'globalCidrs'>;

/** One of a member's ranges as the other members see it. */
export const routedCidr = ({ globalCidrs }: Translating, cidr: string) =>
  globalCidrs?.find(({ local }) => local === cidr)?.global ?? normalizeCidr(cidr);

export const routedCidrs = (member: MemberSpec) =>
  [...member.podCidrs, ...member.serviceCidrs]
    .filter(cidr => !member.unroutedCidrs?.includes(cidr))
    .map(cidr => routedCidr(member, cidr));

/** One of a member's addresses as the other members see it. */
export function routedAddress({ globalCidrs }: Translating, address: string): string {
  const pair = globalCidrs?.find(({ local }) => cidrContains(local, address));
  return pair ? addressAt(pair.global, offsetIn(pair.local, address)) : address;
}
