function parse(cidr: string) {
  const [address = '', length = '32'] = cidr.split('/');
  const prefix = Number(length);
  const size = 2 ** (32 - prefix);
  const value = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return { first: value - (value % size), size, prefix };
}

export function prefixLength(cidr: string): number {
  return parse(cidr).prefix;
}

export function addressAt(cidr: string, offset: number): string {
  const value = parse(cidr).first + offset;
  return [24, 16, 8, 0].map(shift => (value >>> shift) & 255).join('.');
}

export function overlaps(left: string, right: string): boolean {
  const [a, b] = [parse(left), parse(right)];
  return a.first < b.first + b.size && b.first < a.first + a.size;
}

/** One of `count` equal parts of a range, each a /24 at most. */
export function partOf(cidr: string, index: number, count: number): string {
  const prefix = Math.max(24, prefixLength(cidr) + Math.ceil(Math.log2(count)));
  return `${addressAt(cidr, index * 2 ** (32 - prefix))}/${prefix}`;
}
