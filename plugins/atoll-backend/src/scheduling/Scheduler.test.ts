import { setImmediate as nextTurn } from 'node:timers/promises';
import { range } from 'lodash';
import { afterEach, expect, test, vi } from 'vitest';
import { Scheduler } from './Scheduler';

const KEYS = range(5_000).map(String);

const schedulerOf = (run, isOwn = () => true) =>
  new Scheduler({ run, isOwn, laneOf: key => key, workersPerLane: 1, onError() {} });

afterEach(() => void vi.useRealTimers());

test('a backlog goes one by one after a change, and in helpings again a second later', async () => {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  const begun = [];
  const scheduler = schedulerOf(() => new Promise(resolve => begun.push(resolve)));
  const inFlight = async () => {
    for (const resolve of begun.splice(0)) resolve();
    for (let turn = 0; turn < 200; turn++) await nextTurn();
    return begun.length;
  };
  scheduler.makeWay();
  scheduler.addWhenIdle(KEYS);
  expect([await inFlight(), await inFlight()]).toEqual([2, 2]);
  vi.advanceTimersByTime(1_000);
  expect(await inFlight()).toBeGreaterThan(48);
});

test("keys that are no longer this replica's are forgotten, over several turns", async () => {
  let [isOwn, unused] = [() => true, 0];
  const runs = [];
  const scheduler = schedulerOf(
    async (key, dependOn) => (runs.push(key), dependOn(`topic ${key}`), dependOn('all')),
    key => isOwn(key),
  );
  scheduler.addWhenIdle(KEYS);
  await expect.poll(() => runs.length).toBe(KEYS.length);
  for (const key of KEYS) scheduler.whenUnused(`topic ${key}`, () => unused++);

  isOwn = key => key === '4999';
  const pruned = scheduler.prune();
  expect(unused).toBeLessThan(KEYS.length / 2);
  await pruned;

  [isOwn, runs.length] = [() => true, 0];
  scheduler.wake('all');
  await expect.poll(() => runs).toEqual(['4999']);
  // Two topics may share a number.
  expect(unused).toBeGreaterThan(KEYS.length - 10);
});
