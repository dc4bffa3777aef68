import { expect, test } from 'vitest';
import { judgeChange } from './judgeChange';

/** The failure after looking at a change once a minute, with that many pods done at each look. */
function failureAfter(steps) {
  const install = { spec: {}, status: { lastGood: { digest: 'old' } } };
  for (const [minute, progress] of steps.entries()) {
    const change = { digest: 'new', problem: 'it waits', progress };
    install.status.attempt = judgeChange(install, change, minute * 60_000).attempt;
    if (install.status.attempt.failure) return `minute ${minute}`;
  }
  return undefined;
}

test('a rollout of 20 minutes that keeps advancing is not given up', () =>
  expect(failureAfter(Array.from({ length: 21 }, (_, n) => n >> 2))).toBeUndefined());

test('one that stalls is, and a pod that comes and goes is no advance', () => {
  expect(failureAfter([0, 1, 2, 2, 2, 2, 2, 2, 2])).toBe('minute 7');
  expect(failureAfter([2, 1, 2, 1, 2, 1, 2])).toBe('minute 5');
});
