import knex from 'knex';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../store/Store';
import { probeTask } from './probeTask';

test("a failure of the hub's database is not taken for the cluster's", async () => {
  const db = knex({
    client: 'better-sqlite3',
    connection: { filename: ':memory:' },
    useNullAsDefault: true,
  });
  onTestFinished(() => db.destroy());
  const store = new Store(db);
  const client = {
    request: async () => ({ gitVersion: 'v1.33.4' }),
    list: async () => ({ items: [] }),
  };
  const probe = inspect =>
    probeTask(store, { inspect }).run({}, { client: async () => client, watch: async () => ({}) });

  await expect(probe(async () => db('starts'))).rejects.toThrow('no such table');
  const { output } = await probe(() => Promise.reject(new Error('no answer in time')));
  expect(output.failure.reason).toBe('Unreachable');
});
