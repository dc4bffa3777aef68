import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planAdmission } from './planAdmission';

const chains = fc
  .array(fc.constantFrom({ admits: 'in' }, { admits: 'out' }, { jumps: true }, {}))
  .map(rules => rules.map((rule, n) => ({ id: `${n}`, ...rule })));

test("one pass leaves others' rules alone, and ours after every jump or gone", () => {
  fc.assert(
    fc.property(chains, fc.boolean(), (before, isWanted) => {
      const { append, remove } = planAdmission(before, isWanted);
      const after = [...before, ...append.map(admits => ({ id: admits, admits }))].filter(
        rule => !remove.includes(rule.id),
      );
      expect(after.filter(rule => !rule.admits)).toEqual(before.filter(rule => !rule.admits));
      expect(after.flatMap(rule => rule.admits ?? []).sort()).toEqual(
        isWanted ? ['in', 'out'] : [],
      );
      expect(
        after.slice(0, after.findLastIndex(rule => rule.jumps) + 1).some(rule => rule.admits),
      ).toBe(false);
      expect(planAdmission(after, isWanted)).toEqual({ append: [], remove: [] });
    }),
    { seed: 1 },
  );
});
