import { cidrsOverlap } from '@atoll/broker';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkRanges, chooseRanges } from './ranges';

const spec = { role: 'workload', provision: { clusterSet: 'prod' } };
const cluster = (name, podCidrs) => ({
  metadata: { name },
  spec: {},
  status: { network: { podCidrs } },
});
const around = (clusters, members, settings) => ({
  name: 'new',
  clusters,
  sets: [{ metadata: { name: 'prod' }, spec: { clusters: members, ...settings } }],
});

test("default ranges overlap neither each other nor any member's", () => {
  const range = fc
    .tuple(fc.integer({ min: 64, max: 127 }), fc.integer({ min: 14, max: 24 }))
    .map(([second, bits]) => `100.${second}.0.0/${bits}`);
  fc.assert(
    fc.property(fc.array(range, { maxLength: 12 }), taken => {
      const [pods, services] = Object.values(
        chooseRanges(spec, around([cluster('east', taken)], ['east'])),
      ).flat();
      expect(cidrsOverlap(pods, services)).toBe(false);
      expect(
        taken.filter(each => cidrsOverlap(each, pods) || cidrsOverlap(each, services)),
      ).toEqual([]);
    }),
    { seed: 1 },
  );
});

test.each([
  [[], '10.96.0.0/20'],
  [['10.96.0.0/12'], '172.20.0.0/20'],
])('beside %j, Services get a private range, as EKS needs', (taken, expected) => {
  expect(chooseRanges(spec, around([cluster('east', taken)], ['east'])).serviceCidrs).toEqual([
    expected,
  ]);
});

test('once the pool is used up, only the set counts', () => {
  const clusters = [cluster('east', ['100.64.0.0/10'])];
  expect(chooseRanges(spec, around(clusters, [])).podCidrs).toEqual(['100.64.0.0/16']);
  expect(() => chooseRanges(spec, around(clusters, ['east']))).toThrow('must be given');
});

test('a given range may overlap a member only under Globalnet', () => {
  const given = { ...spec, network: { podCidrs: ['10.1.0.0/16'] } };
  const clusters = [cluster('east', ['10.1.2.0/24'])];
  expect(() => checkRanges(given, around(clusters, ['east']))).toThrow('overlaps a range of east');
  expect(() => checkRanges(given, around(clusters, ['east'], { globalnet: true }))).not.toThrow();
});
