import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  cidrContains,
  cidrsOverlap,
  isInRanges,
  normalizeCidr,
  outermostCidrs,
  subtractCidrs,
} from './cidrs';

const settings = { seed: 1, numRuns: 500 };
const dotted = (value: number) => [24, 16, 8, 0].map(shift => (value >>> shift) & 255).join('.');

// Addresses crowd into a small space, so that ranges often meet.
const address = fc.integer({ min: 0, max: 0x3ff }).map(low => 0xc0a80000 + low);
const range = fc.tuple(address, fc.integer({ min: 20, max: 32 })).map(([inside, bits]) => {
  const size = 2 ** (32 - bits);
  const first = inside - (inside % size);
  return { cidr: `${dotted(inside)}/${bits}`, bits, first, last: first + size - 1 };
});

test('normalizing clears the host bits', () => {
  fc.assert(
    fc.property(range, ({ cidr, first, bits }) => {
      expect(normalizeCidr(cidr)).toBe(`${dotted(first)}/${bits}`);
    }),
    settings,
  );
});

test('a range contains the addresses from its first to its last', () => {
  fc.assert(
    fc.property(range, address, ({ cidr, first, last }, value) => {
      expect(cidrContains(cidr, dotted(value))).toBe(first <= value && value <= last);
    }),
    settings,
  );
});

test('ranges overlap when they share an address', () => {
  fc.assert(
    fc.property(range, range, (a, b) => {
      expect(cidrsOverlap(a.cidr, b.cidr)).toBe(a.first <= b.last && b.first <= a.last);
    }),
    settings,
  );
});

test('the default route overlaps everything', () => {
  expect(cidrsOverlap('0.0.0.0/0', '10.1.0.0/16')).toBe(true);
});

test('a subtraction keeps exactly the addresses that are in no hole', () => {
  const small = fc
    .tuple(fc.nat(255), fc.integer({ min: 24, max: 32 }))
    .map(([host, bits]) => `10.0.0.${host}/${bits}`);
  fc.assert(
    fc.property(small, fc.array(small, { maxLength: 4 }), fc.nat(255), (range, holes, host) => {
      const address = `10.0.0.${host}`;
      expect(isInRanges(subtractCidrs([range], holes), address)).toBe(
        cidrContains(range, address) && !isInRanges(holes, address),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the outermost ranges hold the same addresses, each once', () => {
  fc.assert(
    fc.property(fc.array(range), address, (ranges, value) => {
      const holders = outermostCidrs(ranges.map(each => each.cidr)).filter(cidr =>
        cidrContains(cidr, dotted(value)),
      );
      const isHeld = ranges.some(({ first, last }) => first <= value && value <= last);
      expect(holders).toHaveLength(isHeld ? 1 : 0);
    }),
    settings,
  );
});
