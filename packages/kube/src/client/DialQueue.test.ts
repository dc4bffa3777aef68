import { expect, onTestFinished, test, vi } from 'vitest';
import { DialQueue } from './DialQueue';

test('32 dials run at once, and one that ends, fails or hangs makes room once', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [queue, begun] = [new DialQueue(), []];
  const dial = () => {
    begun.push(Promise.withResolvers());
    return begun.at(-1).promise;
  };
  for (let n = 0; n < 100; n++) queue.run(dial).catch(() => {});
  const after = ms => vi.advanceTimersByTimeAsync(ms).then(() => begun.length);
  expect(await after(1_000)).toBe(32);
  begun[0].resolve();
  begun[1].reject(new Error('refused'));
  expect(await after(500)).toBe(34);
  expect(await after(500)).toBe(64);
  begun[2].resolve();
  expect(await after(100)).toBe(64);
});
