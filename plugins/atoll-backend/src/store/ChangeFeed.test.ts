import { join } from 'node:path';
import * as fc from 'fast-check';
import knex from 'knex';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ChangeFeed } from './ChangeFeed';
import { ResourceCache } from './ResourceCache';
import { Store } from './Store';

const db = knex({
  client: 'better-sqlite3',
  connection: { filename: ':memory:' },
  useNullAsDefault: true,
});
const store = new Store(db, new ResourceCache());

beforeAll(() => db.migrate.latest({ directory: join(import.meta.dirname, '../../migrations') }));
afterAll(() => db.destroy());

const NAMES = ['a', 'b', 'c', 'd', 'e'];
const thing = name => ({ kind: 'Thing', metadata: { name, uid: name } });
const writes = fc.array(fc.record({ name: fc.constantFrom(...NAMES), isRemoval: fc.boolean() }), {
  maxLength: 3,
});

/** Resolves once the write has SQLite's one connection, so a read that begins then overlaps it. */
async function beginWrite(changes) {
  const [begun, mayEnd] = [Promise.withResolvers(), Promise.withResolvers()];
  const done = store.write(async transaction => {
    begun.resolve();
    await mayEnd.promise;
    for (const { name, isRemoval } of changes)
      await (isRemoval
        ? transaction.remove(thing(name), 'test')
        : transaction.saveStatus(thing(name)));
  });
  await begun.promise;
  return () => (mayEnd.resolve(), done);
}

test('the last page leaves out no resource, though it changes while the page is read', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 6 }), fc.array(writes), async (pageSize, rounds) => {
      const feed = new ChangeFeed(store, pageSize);
      await store.write(work => Promise.all(NAMES.map(name => work.saveStatus(thing(name)))));

      const seen = new Set();
      const pending = [...rounds];
      let page = { revision: 0, more: true };
      const readOn = async changes => {
        const end = await beginWrite(changes);
        [page] = await Promise.all([feed.read(page.revision), end()]);
        for (const { resource, removed } of page.items)
          seen[removed ? 'delete' : 'add'](resource.metadata.name);
      };
      const present = () => store.cache.list('Thing').map(each => each.metadata.name);

      while (page.more) await readOn(pending.shift() ?? []);
      expect([...seen]).toEqual(expect.arrayContaining(present()));
      do await readOn([]);
      while (page.more);
      expect([...seen].sort()).toEqual(present());
      for (const table of ['resources', 'history']) await db(table).delete();
    }),
    { seed: 1, numRuns: 100 },
  ));
