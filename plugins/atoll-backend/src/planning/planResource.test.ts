import knex from 'knex';
import { expect, onTestFinished, test } from 'vitest';
import { DatabaseWatch } from '../store/DatabaseWatch';
import { planResource } from './planResource';

const DOWN = "Atoll's database is not available: no such table: missing";

test.each([
  ["the database's failure leaves a status that is up to date", db => db('missing'), 2, []],
  ['it is told without its query otherwise', db => db('missing'), 1, [DOWN]],
  ["a planner's own failure is always told", () => Promise.reject(new Error('Bug')), 2, ['Bug']],
])('%s', async (_, fail, observedGeneration, messages) => {
  const db = knex({
    client: 'better-sqlite3',
    connection: { filename: ':memory:' },
    useNullAsDefault: true,
  });
  onTestFinished(() => db.destroy());
  const resource = { metadata: { generation: 2 }, status: { observedGeneration, conditions: [] } };
  const saved = [];
  const transaction = {
    get: async () => resource,
    saveStatus: ({ status }) => saved.push(status.conditions[0].message),
  };
  const pass = {
    ...{ database: new DatabaseWatch(db), sheet: { changes: () => [] }, place() {} },
    write: work => work(transaction),
  };
  await expect(planResource({ reconcile: () => fail(db) }, resource, pass)).rejects.toThrow();
  expect(saved).toEqual(messages);
});
