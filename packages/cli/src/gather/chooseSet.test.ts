import { expect, test } from 'vitest';
import { chooseSet } from './chooseSet';

test.each([
  [undefined, [['a'], ['b', 'a']], 'a'],
  [undefined, [[], ['b']], 'b'],
  ['b', [['a'], ['b', 'a']], 'b'],
])('asked for %s among %j, it takes %s', (asked, sources, set) => {
  expect(chooseSet(asked, sources)).toBe(set);
});

test.each([
  [undefined, [['a', 'b'], ['a']], /^Name one of these cluster sets: a, b$/],
  ['c', [['a'], []], 'No set "c" is in reach'],
  ['a', [[], []], 'nothing to gather'],
])('asked for %s among %j, it refuses', (asked, sources, message) => {
  expect(() => chooseSet(asked, sources)).toThrow(message);
});
