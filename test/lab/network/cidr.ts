import { addressAt, sizeOf } from '@atoll/broker';

export const prefixLength = (cidr: string) => 32 - Math.log2(sizeOf(cidr));

/** One of `count` equal parts of a range, each a /24 at most. */
export function partOf(cidr: string, index: number, count: number): string {
  const prefix = Math.max(24, prefixLength(cidr) + Math.ceil(Math.log2(count)));
  return `${addressAt(cidr, index * 2 ** (32 - prefix))}/${prefix}`;
}
