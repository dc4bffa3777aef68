import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowsAll, narrowedTo } from './grantScope';

const names = fc.subarray(['a', 'b', 'c'], { minLength: 1 });
const optional = arbitrary => fc.option(arbitrary, { nil: undefined });
const scope = fc.record({
  clusters: names,
  consumers: optional(names),
  projects: optional(fc.subarray(['x', 'y'])),
  expiresAt: optional(fc.constantFrom('2030-01-01T00:00:00Z', '2031-01-01T00:00:00Z')),
});
const asGrant = ({ clusters, ...rest }) => ({
  ...rest,
  sources: clusters.map(cluster => ({ cluster })),
});
const asRequest = grant => ({ ...grant, clusters: grant.sources.map(source => source.cluster) });

test('a narrowed grant is within both the grant and the request, and then stays as it is', () => {
  fc.assert(
    fc.property(scope, scope, (asked, approved) => {
      const narrowed = narrowedTo(asked, asGrant(approved), 0);
      if (allowsAll(asGrant(approved), asked)) expect(allowsAll(narrowed, asked)).toBe(true);
      if (!narrowed) return;
      expect(allowsAll(asGrant(approved), asRequest(narrowed))).toBe(true);
      expect(allowsAll(asGrant(asked), asRequest(narrowed))).toBe(true);
      expect(narrowedTo(asked, narrowed, 0)).toEqual(narrowed);
    }),
    { seed: 1 },
  );
});
