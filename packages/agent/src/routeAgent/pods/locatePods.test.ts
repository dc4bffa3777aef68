import { cidrContains, sizeOf } from '@atoll/broker';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from './addressBlocks';
import { locatePods } from './locatePods';

const localPods = ['10.1.0.0/16'];
const node = fc.constantFrom('a', 'b', 'c');
const pod = fc.record({
  node,
  address: fc.tuple(fc.nat(3), fc.nat(255)).map(([c, d]) => `10.1.${c}.${d}`),
});
const place = fc.record({
  node,
  cidr: fc.tuple(fc.nat(3), fc.constantFrom('0/24', '64/26')).map(([c, end]) => `10.1.${c}.${end}`),
});

test('the longest match names the node of every pod, whatever the ranges say', () => {
  fc.assert(
    fc.property(
      fc.array(place),
      fc.array(place),
      fc.uniqueArray(pod, { selector: each => each.address }),
      (nodeRanges, blocks, pods) => {
        const { places } = locatePods({ nodeRanges, blocks, pods, localPods });
        for (const { address, node: own } of pods) {
          const matches = places.filter(each => cidrContains(each.cidr, address));
          expect(matches.sort((x, y) => sizeOf(x.cidr) - sizeOf(y.cidr))[0].node).toBe(own);
        }
      },
    ),
    { seed: 1 },
  );
});

test("a CNI's blocks replace the nodes' ranges, and only a borrowed address needs a place of its own", () => {
  const block = { cidr: '10.1.0.64/26', node: 'b' };
  const pods = [
    { address: '10.1.0.65', node: 'b' },
    { address: '10.1.0.66', node: 'c' },
    { address: '10.9.0.1', node: 'c' },
  ];
  expect(
    locatePods({
      nodeRanges: [{ cidr: '10.1.0.0/24', node: 'a' }],
      blocks: [block],
      pods,
      localPods,
    }),
  ).toEqual({
    places: [block, { cidr: '10.1.0.66/32', node: 'c' }],
    strays: ['10.9.0.1'],
  });
});

test.each([
  [{ node: 'b', cidr: '10.1.0.64/26', state: 'confirmed', deleted: 'false' }, 'b'],
  [{ node: 'b', cidr: '10.1.0.64/26', state: 'pending' }, undefined],
  [{ node: 'b', cidr: '10.1.0.64/26', state: 'confirmed', deleted: 'true' }, undefined],
  [{ node: 'b', cidr: 'fd00::/122', state: 'confirmed' }, undefined],
  [{ ipam: { podCIDRs: ['10.1.0.64/26', 'fd00::/120'] } }, 'named'],
])('the record %j gives its block to %s', (spec, owner) => {
  expect(blocksOf({ metadata: { name: 'named' }, spec })).toEqual(
    owner ? [{ cidr: '10.1.0.64/26', node: owner }] : [],
  );
});
