import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Listing, pageOf } from './pageOf';

const ROWS = [
  { name: 'node-10', zones: ['a', 'b'], load: 9 },
  { name: 'node-9', zones: ['b'], load: undefined },
  { name: 'Edge', zones: [], load: 80 },
];
const names = query =>
  pageOf(ROWS, row => row, query)
    .items.map(row => row.name)
    .join();

test.each([
  [{ search: ' EDGE 80 ' }, 'Edge'],
  [{ search: '.*' }, ''],
  [{ filter: ['zones=b', 'zones!=a'] }, 'node-9'],
  [{ filter: ['load>10'] }, 'Edge'],
  [{ filter: ['load<10'] }, 'node-10'],
  [{ sort: 'name' }, 'Edge,node-9,node-10'],
  [{ sort: 'load' }, 'node-10,Edge,node-9'],
  [{ sort: '-load' }, 'Edge,node-10,node-9'],
])('%j', (query, expected) => expect(names(query)).toBe(expected));

test('counts all pages, and offers values that the filter hides', () => {
  expect(pageOf(ROWS, row => row, { filter: ['zones!=a'], limit: 0, facets: ['zones'] })).toEqual({
    items: [],
    total: 2,
    facets: { zones: ['a', 'b'] },
  });
});

test('names a column that it does not have', () => {
  expect(() => names({ sort: '-laod' })).toThrow(
    'sort: there is no column "laod". Did you mean "load"?',
  );
  expect(() => names({ filter: ['constructor=x'] })).toThrow('There are: name, zones, load');
});

test('what earlier listings leave as hints changes no order', () => {
  const keys = fc.array(fc.constantFrom('', 'a1', 'a01', 'A1', 'a10', 'a9', 'b'));
  const sorted = (all, hints) => new Listing(all, key => ({ key }), hints).page({ sort: 'key' });
  return fc.assert(
    fc.property(keys, keys, (earlier, all) => {
      const hints = new Map();
      sorted(earlier, hints);
      expect(sorted(all, hints)).toEqual(sorted(all.toReversed()));
    }),
    { seed: 1 },
  );
});

test('the pages of any order hold each row once', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3)), fc.integer({ min: 1, max: 5 }), (keys, limit) => {
      const ids = [...keys.keys()];
      const pages = ids.flatMap(
        page =>
          pageOf(ids, id => ({ key: keys[id] }), { sort: '-key', limit, offset: page * limit })
            .items,
      );
      expect(pages.toSorted((a, b) => a - b)).toEqual(ids);
    }),
    { seed: 1 },
  );
});
