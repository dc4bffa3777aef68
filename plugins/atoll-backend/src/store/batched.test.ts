import { expect, test } from 'vitest';
import { batched } from './batched';

test('calls that come during a batch share the next, and each gets its own answer', async () => {
  const batches = [];
  const double = batched(async numbers => {
    batches.push(numbers);
    return numbers.map(n => n * 2);
  });
  expect(await Promise.all([1, 2, 3].map(double))).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1], [2, 3]]);
});

test('a failed batch fails its own calls only', async () => {
  const check = batched(async words => {
    if (words.includes('bad')) throw new Error('Refused');
  });
  const outcomes = await Promise.allSettled(['bad', 'good'].map(check));
  expect(outcomes.map(each => each.status)).toEqual(['rejected', 'fulfilled']);
});
