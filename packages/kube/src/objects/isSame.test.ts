import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from './hashOf';
import { isSame } from './isSame';

// Few keys and values, so that many pairs are alike.
const value = fc.anything({
  key: fc.constantFrom('a', 'b', 'constructor'),
  values: [fc.constantFrom(undefined, null, 0, '0', NaN, new Date(0))],
  maxKeys: 2,
  maxDepth: 2,
});

test('two values are the same just when their JSON is, in whatever order its keys are', () =>
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(isSame(a, b)).toBe(hashOf(a) === hashOf(b));
      expect(isSame(a, JSON.parse(JSON.stringify(a ?? null)))).toBe(true);
    }),
    { seed: 1, numRuns: 5_000 },
  ));
