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

const bitsOf = (cidr: string) => parse(cidr)[1];
const toNumber = (address: string) =>
  Buffer.from(ipaddr.IPv4.parse(address).toByteArray()).readUInt32BE();
const toAddress = (value: number) => [24, 16, 8, 0].map(shift => (value >>> shift) & 255).join('.');
const startOf = (cidr: string) => toNumber(ipaddr.IPv4.networkAddressFromCIDR(cidr).toString());

/** How many addresses it has. */
export const sizeOf = (cidr: string) => 2 ** (32 - bitsOf(cidr));
export const addressAt = (cidr: string, offset: number) => toAddress(startOf(cidr) + offset);
export const offsetIn = (cidr: string, address: string) => toNumber(address) - startOf(cidr);

/** The fewest ranges that hold what is in `cidrs` and in none of `holes`. */
export function subtractCidrs(cidrs: string[], holes: string[]): string[] {
  return cidrs.map(normalizeCidr).flatMap(cidr => {
    const inside = holes.filter(hole => cidrsOverlap(cidr, hole));
    if (!inside.length) return [cidr];
    if (inside.some(hole => bitsOf(hole) <= bitsOf(cidr))) return [];
    const halves = [0, sizeOf(cidr) / 2].map(at => `${addressAt(cidr, at)}/${bitsOf(cidr) + 1}`);
    return subtractCidrs(halves, inside);
  });
}

/** A free range of `size` addresses, from the smallest gap that fits so that large gaps stay whole. */
export function freeCidr(pool: string, size: number, taken: string[]): string | undefined {
  const [gap] = subtractCidrs([pool], taken)
    .filter(each => sizeOf(each) >= size)
    .toSorted((a, b) => sizeOf(a) - sizeOf(b));
  return gap && `${addressAt(gap, 0)}/${32 - Math.log2(size)}`;
}

/** Sorted, and without those that repeat another or lie inside one. */
export function outermostCidrs(cidrs: string[]): string[] {
  const kept: string[] = [];
  for (const cidr of cidrs.map(normalizeCidr).toSorted((a, b) => bitsOf(a) - bitsOf(b))) {
    if (!kept.some(other => cidrsOverlap(cidr, other))) kept.push(cidr);
  }
  return kept.sort();
}
