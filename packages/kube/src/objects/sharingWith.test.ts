import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharingWith } from './sharingWith';

// Few keys and values, so that many parts are alike.
const json = fc
  .anything({
    key: fc.constantFrom('a', 'b', '0', 'length', '__proto__'),
    values: [fc.constantFrom(null, 0, '0')],
    maxKeys: 2,
    maxDepth: 3,
  })
  .map(value => JSON.stringify(value));

test('both values read as before, to the order of their keys', () =>
  fc.assert(
    fc.property(json, json, (first, second) => {
      const other = JSON.parse(first);
      const shared = sharingWith(other, JSON.parse(second));
      expect([JSON.stringify(other), JSON.stringify(shared)]).toEqual([first, second]);
    }),
    { seed: 1, numRuns: 10_000 },
  ));

test('the parts that are equal are held once', () => {
  const binding = name => ({ metadata: { name, labels: { a: 'b' } }, subjects: [{ name: 'ann' }] });
  const first = binding('one');
  const second = sharingWith(first, binding('two'));
  expect(second.subjects).toBe(first.subjects);
  expect(second.metadata.labels).toBe(first.metadata.labels);
  expect(second.metadata.name).toBe('two');
});
