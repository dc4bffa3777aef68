import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMembers } from './planMembers';

const cidr = fc
  .tuple(fc.nat(7), fc.integer({ min: 13, max: 16 }))
  .map(([n, bits]) => `10.${n}.0.0/${bits}`);

/** The second octets that a range covers. */
function octetsOf(range) {
  const size = 2 ** (16 - Number(range.split('/')[1]));
  const first = Math.floor(Number(range.split('.')[1]) / size) * size;
  return Array.from({ length: size }, (_, offset) => first + offset);
}

test('a cluster is a member exactly when no earlier member has one of its addresses', () => {
  fc.assert(
    fc.property(fc.array(cidr), ranges => {
      const clusters = ranges.map((range, n) => ({
        cluster: `c${n}`,
        podCidrs: [range],
        serviceCidrs: [],
      }));
      const plan = planMembers('wireguard', clusters);
      const taken = new Set();
      ranges.forEach((range, n) => {
        const isFree = octetsOf(range).every(octet => !taken.has(octet));
        expect(plan.members.some(member => member.cluster === `c${n}`)).toBe(isFree);
        expect(plan.overlapping.has(`c${n}`)).toBe(!isFree);
        if (isFree) for (const octet of octetsOf(range)) taken.add(octet);
      });
    }),
    { seed: 1 },
  );
});

test('service ranges may overlap only where there are no tunnels', () => {
  const clusters = [1, 2].map(n => ({
    cluster: `c${n}`,
    podCidrs: [`10.${n}.0.0/16`],
    serviceCidrs: ['10.96.0.0/12'],
  }));
  expect(planMembers('none', clusters).members).toHaveLength(2);
  expect(planMembers('wireguard', clusters).overlapping.get('c2')).toBe(
    '10.96.0.0/12 of c2 overlaps 10.96.0.0/12 of c1',
  );
});
