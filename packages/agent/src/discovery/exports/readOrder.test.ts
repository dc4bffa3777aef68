import { expect, test } from 'vitest';
import { readOrder } from './readOrder';

const read = (typed, isHeadless = false) =>
  readOrder(
    { metadata: { name: 'api', annotations: { 'atoll.dev/prefer': typed } } },
    { members: ['east', 'west'], isHeadless },
  );

test.each(['west,east', ' west, east ', 'West East\n', 'west,,east,west,'])(
  '%j is an order',
  typed => {
    expect(read(typed)).toEqual({ prefer: ['west', 'east'] });
  },
);

test('an empty one is none', () => expect(read(' ')).toEqual({}));

test('a stranger is named and left out, and the rest holds', () => {
  expect(read('wset, east')).toEqual({
    prefer: ['east'],
    problem: expect.stringContaining('"wset"'),
  });
});

test('it says when it does nothing', () => {
  expect(read('west', true)).toEqual({ problem: expect.stringContaining('headless') });
  const many = Array.from({ length: 33 }, (_, n) => `c${n}`).join();
  expect(read(many)).toEqual({ problem: expect.stringContaining('over 32') });
});
