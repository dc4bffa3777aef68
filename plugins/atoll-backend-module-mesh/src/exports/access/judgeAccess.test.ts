import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeAccess } from './judgeAccess';

const optional = arbitrary => fc.option(arbitrary, { nil: undefined });
const clusters = fc.subarray(['a', 'b', 'c'], { minLength: 1 });
const expiresAt = optional(
  fc.constantFrom('2029-01-01T00:00:00Z', '2031-01-01T00:00:00Z', '2033-01-01T00:00:00Z'),
);
const approval = optional(
  fc.record({ clusters, expiresAt, export: fc.constantFrom('now', 'now', 'earlier') }),
);
const endOf = each => Date.parse(each.expiresAt ?? '9999');

test('a grant admits from a cluster, at a time, only what the request, the export and each party allow', () => {
  let granted = 0;
  fc.assert(
    fc.property(
      fc.record({ clusters, expiresAt }),
      fc.record({ owners: approval, approvers: approval }),
      fc.record({ consumers: optional(clusters), expiresAt }),
      (spec, approvals, exported) => {
        const metadata = { project: 'billing', name: 'api', generation: 1 };
        const judge = given =>
          judgeAccess(
            { metadata, spec, status: { approvals: given } },
            { uid: 'now', grant: exported },
            Date.parse('2030'),
          );
        const verdict = judge(approvals);
        const { grant } = verdict;
        const allows = (each, cluster) =>
          each?.export === 'now' && each.clusters.includes(cluster) && endOf(each) >= endOf(grant);
        for (const cluster of grant?.consumers ?? []) {
          granted++;
          expect(spec.clusters).toContain(cluster);
          expect(endOf(grant)).toBeLessThanOrEqual(Math.min(endOf(spec), endOf(exported)));
          expect(allows(approvals.owners, cluster)).toBe(true);
          expect(
            (exported.consumers?.includes(cluster) ?? true) || allows(approvals.approvers, cluster),
          ).toBe(true);
          expect(grant.projects).toEqual(['billing']);
        }
        if (verdict.phase === 'Approved' && endOf(exported) > Date.parse('2030'))
          expect(grant.consumers).toEqual(spec.clusters);
        expect(judge(verdict.approvals)).toEqual(verdict);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
  expect(granted).toBeGreaterThan(50);
});
