import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planRollout } from './planRollout';

const member = (cluster, wave, more) => ({
  ...{ cluster, wave, isCurrent: false, isAway: false, isReady: true },
  ...more,
});

const runs = fc.record({
  clusters: fc.array(fc.record({ wave: fc.nat(3), takes: fc.nat(4) }), {
    minLength: 1,
    maxLength: 15,
  }),
  failing: fc.nat(30),
  atOnce: fc.integer({ min: 1, max: 5 }),
  waitMs: fc.nat(5),
});

test('a rollout keeps to its waves, its number at once and its wait, and stops at a failure', () => {
  const ends = { RolledBack: 0, finished: 0 };
  fc.assert(
    fc.property(runs, ({ clusters, failing, atOnce, waitMs }) => {
      const all = clusters.map(({ wave, takes }, n) => member(`c${n}`, wave, { takes }));
      let plan;
      for (let now = 0; now < 150; now++) {
        for (const each of all.filter(one => one.endsAt === now))
          Object.assign(
            each,
            each === all[failing] ? { failure: 'RolledBack' } : { isReady: true },
          );
        plan = planRollout(all, { atOnce, waitMs, now, wait: plan?.wait });
        for (const each of all.filter(one => plan.next.includes(one.cluster))) {
          expect(all.filter(one => one.failure)).toEqual([]);
          for (const earlier of all.filter(one => one.wave < each.wave))
            expect(earlier.endsAt + waitMs).toBeLessThanOrEqual(now);
          Object.assign(each, { isCurrent: true, isReady: false, endsAt: now + 1 + each.takes });
        }
        const busy = all.filter(each => !each.isReady).length;
        expect(busy).toBeLessThanOrEqual(atOnce);
        const last = all.findLast(each => plan.next.includes(each.cluster));
        if (all.some(each => !each.isCurrent && each.wave === last?.wave))
          expect(busy).toBe(atOnce);
      }
      expect(plan.unfinished?.reason).toBe(all[failing] && 'RolledBack');
      expect(all[failing] ?? all.every(each => each.isCurrent)).toBeTruthy();
      ends[plan.unfinished?.reason ?? 'finished']++;
    }),
    { seed: 1 },
  );
  expect(Math.min(...Object.values(ends))).toBeGreaterThan(10);
});

test('a cluster that is away is passed over, but not a whole wave', () => {
  const [away, last] = [member('a', 0, { isAway: true }), member('c', 1)];
  expect(planRollout([away, last])).toMatchObject({ next: [], awaited: ['a'] });
  expect(planRollout([away, member('b', 0, { isCurrent: true }), last]).next).toEqual(['c']);
});

test('a wait begins again when a cluster of an earlier wave is no longer ready', () => {
  const pace = { atOnce: 1, waitMs: 10, now: 20, wait: { wave: 1, until: 15 } };
  const broken = member('a', 0, { isCurrent: true, isReady: false });
  const { next, wait } = planRollout([broken, member('b', 1)], pace);
  expect([next, wait]).toEqual([[], undefined]);
});
