import * as fc from 'fast-check';
import { sortBy } from 'lodash';
import { expect, test } from 'vitest';
import { ResourceCache } from './ResourceCache';
import { StoreTransaction } from './StoreTransaction';

const kind = 'Thing';
const project = fc.constantFrom('a', 'a-b', 'b');
const name = fc.constantFrom('x', 'x-y', 'y');
const tags = fc.subarray(['p', 'q', 'r']);
const byTag = ({ spec }) => spec.tags;
const writes = fc.array(fc.record({ project, name, isRemoval: fc.boolean(), tags }), {
  maxLength: 20,
});
const selection = fc.record({ project, name, keys: tags }, { requiredKeys: [] });

test('a list by project, name or index has what a scan would find, with uncommitted changes on top', () =>
  fc.assert(
    fc.asyncProperty(writes, writes, selection, async (committed, pending, { keys, ...wanted }) => {
      const cache = new ResourceCache();
      const indexed = keys && { indexBy: byTag, keys };
      const transaction = new StoreTransaction(undefined, cache, committed.length);
      const present = new Map();
      for (const [at, { isRemoval, tags, ...metadata }] of [...committed, ...pending].entries()) {
        const key = `${kind} ${metadata.project} ${metadata.name}`;
        const resource = isRemoval ? undefined : { kind, metadata, spec: { at, tags } };
        // The index is made from what is there, and then follows the changes.
        if (at === 3) cache.list(kind, indexed);
        const change = { kind, ...metadata, revision: at + 1, resource };
        if (at < committed.length) cache.advance(at, at + 1, [change]);
        else transaction.changes.set(key, change);
        if (resource) present.set(key, resource);
        else present.delete(key);
      }
      const scanned = [...present.values()].filter(
        ({ metadata, spec }) =>
          (keys?.some(key => spec.tags.includes(key)) ?? true) &&
          Object.entries(wanted).every(([field, value]) => metadata[field] === value),
      );
      expect(await transaction.list({ kind }, { ...wanted, ...indexed })).toEqual(
        sortBy(scanned, 'metadata.project', 'metadata.name'),
      );
    }),
    { seed: 1, numRuns: 500 },
  ));
