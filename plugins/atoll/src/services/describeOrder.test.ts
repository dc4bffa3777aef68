import { expect, test } from 'vitest';
import { describeOrder } from './describeOrder';

test.each([
  [undefined, undefined],
  [[], undefined],
  [['west'], 'west, then east and north'],
  [['north', 'east', 'west'], 'north, then east, then west'],
  [['south', 'east'], 'south (exports nothing), then east, then west and north'],
])('the order %j', (prefer, expected) => {
  expect(describeOrder(prefer, ['east', 'west', 'north'])?.split(': ')[1]).toBe(expected);
});
