import { expect, onTestFinished, test, vi } from 'vitest';
import { TerminalError, WorkQueue } from './WorkQueue';

function queueOf(options) {
  const queue = new WorkQueue({ onError: () => {}, ...options });
  onTestFinished(() => queue.stop());
  return queue;
}

test('a key that is added while it runs, runs once more and never twice at once', async () => {
  const runs = [];
  const queue = queueOf({
    work: key => (key === 'a' ? new Promise(end => runs.push(end)) : runs.push(key)),
  });
  queue.add('a');
  await vi.waitFor(() => expect(runs).toHaveLength(1));
  for (const key of ['a', 'a', 'b']) queue.add(key);
  await vi.waitFor(() => expect(runs.slice(1)).toEqual(['b']));
  runs[0]();
  await vi.waitFor(() => expect(runs).toHaveLength(3));
  runs[2]();
  queue.add('c');
  await vi.waitFor(() => expect(runs.slice(3)).toEqual(['c']));
});

test('a full lane delays no other', async () => {
  const slow = Promise.withResolvers();
  const started = [];
  const queue = queueOf({
    workersPerLane: 1,
    laneOf: key => key[0],
    work: async key => {
      started.push(key);
      if (key === 'a1') await slow.promise;
    },
  });
  for (const key of ['a1', 'a2', 'b1']) queue.add(key);
  await vi.waitFor(() => expect(started).toEqual(['a1', 'b1']));
  slow.resolve();
  await vi.waitFor(() => expect(started).toEqual(['a1', 'b1', 'a2']));
});

test('a failure is retried, and a terminal one is not', async () => {
  const attempts = { flaky: 0, hopeless: 0 };
  const queue = queueOf({
    maxRetryMs: 5,
    work: async key => {
      if (++attempts[key] < 5) throw key === 'flaky' ? new Error('again') : new TerminalError('no');
    },
  });
  queue.add('hopeless');
  queue.add('flaky');
  await expect.poll(() => attempts, { timeout: 20_000 }).toEqual({ flaky: 5, hopeless: 1 });
});
