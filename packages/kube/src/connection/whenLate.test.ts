import { performance } from 'node:perf_hooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { whenLate } from './whenLate';

vi.mock('node:perf_hooks', () => ({ performance: {} }));

/** How long it waits, in a process that is idle for this share of the time. */
function waitWith(idleShare) {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'], now: 0 });
  performance.nodeTiming = {
    get idleTime() {
      return 7_000 + Date.now() * idleShare;
    },
  };
  onTestFinished(() => void vi.useRealTimers());
  const calls = [];
  whenLate(1_000, () => calls.push(Date.now()));
  whenLate(1_000, () => calls.push('cancelled'))();
  vi.advanceTimersByTime(60_000);
  return calls;
}

test.each([
  [1, 1_000],
  [0.2, 1_000],
  [0.06, 2_000],
  [0, 4_000],
])('idle for %d of the time, it gives up once, after %d ms', (idleShare, ms) => {
  expect(waitWith(idleShare)).toEqual([ms]);
});
