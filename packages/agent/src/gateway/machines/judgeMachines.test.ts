import { MAX_MACHINES } from '@atoll/broker';
import { expect, test } from 'vitest';
import { judgeMachines, NO_MEMORY } from './judgeMachines';

const address = '10.0.0.7';
const after = (...sightings) =>
  sightings.reduce(
    (memory, each) => judgeMachines(memory, { pods: [], called: [], published: [], ...each }),
    NO_MEMORY,
  ).machines;
const calls = (from, called = [address]) => [from, from + 1000].map(now => ({ now, called }));

test('an address that is called and has no pod is a machine, also once the calls pass it by', () => {
  expect(after(calls(0)[0])).toEqual([]);
  expect(after(...calls(0), { now: 3_600_000 })).toEqual([address]);
});

test('a pod that Kubernetes shows late, or that has just ended, is none', () => {
  expect(after(calls(0)[0], { now: 1000, called: [address], pods: [address] })).toEqual([]);
  expect(after({ now: 0, pods: [address] }, ...calls(900_000))).toEqual([]);
  expect(after({ now: 0, pods: [address] }, ...calls(1_300_000))).toEqual([address]);
});

test("a sibling's list is kept, until a pod gets the address", () => {
  const published = [address];
  expect(after({ now: 0, published })).toEqual([address]);
  expect(after({ now: 0, published, pods: [address] }, { now: 1, published })).toEqual([]);
});

test('past the limit the oldest goes, though it is still published', () => {
  const published = Array.from({ length: MAX_MACHINES }, (_, n) => `10.1.${n >> 8}.${n & 255}`);
  const machines = after(...calls(0).map(each => ({ ...each, published })), {
    now: 2000,
    published,
  });
  expect(machines).toEqual([...published.slice(1), address]);
});
