import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { awaitRetryTurn } from './awaitRetryTurn';

test('retries go in their order, a few in each turn, and all in the end', async () => {
  const gone = [];
  const all = Array.from({ length: 100 }, (_, n) => awaitRetryTurn().then(() => gone.push(n)));
  for (const count of [16, 32]) {
    await nextTurn();
    expect(gone).toHaveLength(count);
  }
  await Promise.all(all);
  expect(gone).toEqual([...all.keys()]);
  await awaitRetryTurn();
});
