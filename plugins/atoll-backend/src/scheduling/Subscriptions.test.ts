import * as fc from 'fast-check';
import { range } from 'lodash';
import { expect, test } from 'vitest';
import { Subscriptions } from './Subscriptions';

const TOPICS = range(4);
const step = fc.record({
  key: fc.integer({ min: 0, max: 60 }).map(String),
  read: fc.subarray(TOPICS),
  kept: fc.option(fc.subarray(TOPICS), { freq: 2 }),
});

test('it knows the keys of each topic, be they one, few or many, and tells when the last has left', () =>
  fc.assert(
    fc.property(fc.array(step, { minLength: 200, maxLength: 400 }), steps => {
      const subscriptions = new Subscriptions();
      const model = TOPICS.map(() => new Set());
      const ends = range(61).map(key => ({ key: `${key}`, read: [], kept: [] }));
      for (const { key, read, kept } of [...steps, ...ends]) {
        for (const topic of read) {
          subscriptions.add(key, topic);
          model[topic].add(key);
        }
        if (kept) {
          const emptied = TOPICS.filter(
            topic => !kept.includes(topic) && model[topic].delete(key) && !model[topic].size,
          );
          expect(subscriptions.keepOnly(key, new Set(kept)).sort()).toEqual(emptied);
        }
        expect(TOPICS.map(topic => [...subscriptions.keysOf(topic)].sort().join())).toEqual(
          model.map(keys => [...keys].sort().join()),
        );
      }
      expect([...subscriptions.keys()]).toEqual([]);
    }),
    { seed: 1, numRuns: 30 },
  ));
