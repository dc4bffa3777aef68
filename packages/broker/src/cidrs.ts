import ipaddr from 'ipaddr.js';

const parse = (cidr: string) => ipaddr.IPv4.parseCIDR(cidr);

/** `10.1.2.3/16` is `10.1.0.0/16`. The kernel refuses a route with host bits set. */
export function normalizeCidr(cidr: string): string {
  return `${ipaddr.IPv4.networkAddressFromCIDR(cidr).toString()}/${parse(cidr)[1]}`;
}

export function cidrContains(cidr: string, address: string): boolean {
  return ipaddr.IPv4.parse(address).match(parse(cidr));
}

export const isInRanges = (cidrs: string[], address: string) =>
  cidrs.some(cidr => cidrContains(cidr, address));

export function cidrsOverlap(first: string, second: string): boolean {
  const [firstBase, firstBits] = parse(first);
  const [secondBase, secondBits] = parse(second);
  return firstBase.match(secondBase, Math.min(firstBits, secondBits));
}
