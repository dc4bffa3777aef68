import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as fc from 'fast-check';
import knex from 'knex';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LeaseRecords } from './LeaseRecords';
import { ShardLeases } from './ShardLeases';
import { SHARDS } from './shardOf';
import { Term, TERM_MS } from './Term';
import { writeFenced } from './writeFenced';

const db = knex({
  client: 'better-sqlite3',
  connection: { filename: ':memory:' },
  useNullAsDefault: true,
});

const SHARING_MS = 4_000;

beforeAll(() => db.migrate.latest({ directory: join(import.meta.dirname, '../../migrations') }));
afterAll(() => db.destroy());

/** A replica that stands still before each statement, and again before it hears the answer. */
function replicaOn(clock, resources = 0) {
  let waiting;
  let stopped;
  const stand = () =>
    new Promise((resolve, reject) => ((waiting = { resolve, reject }), stopped.resolve()));
  const records = new LeaseRecords(db);
  const stepwise = new Proxy(records, {
    get:
      (_, method) =>
      async (...args) => {
        await stand();
        const answer = await records[method](...args);
        await stand();
        return answer;
      },
  });
  let usedMs = 0;
  const term = new Term(
    () => resources,
    () => usedMs,
  );
  const leases = new ShardLeases(stepwise, false, 'any', term, () => clock.now);
  return {
    leases,
    work: ms => void (usedMs += ms),
    isInRound: () => Boolean(waiting),
    async step({ fails = false } = {}) {
      const resumed = waiting;
      [waiting, stopped] = [undefined, Promise.withResolvers()];
      if (!resumed)
        void leases
          .round()
          .catch(() => {})
          .then(() => stopped.resolve());
      else if (fails) resumed.reject(new Error('The connection broke'));
      else resumed.resolve();
      await stopped.promise;
    },
    /** The leases under which it would write to a cluster now. */
    async confirmed() {
      const [first] = leases.all();
      const isValid =
        first &&
        (await Promise.race([
          leases.confirm(first).then(
            () => true,
            () => false,
          ),
          nextTurn(false),
        ]));
      return isValid ? leases.all() : [];
    },
  };
}

async function finishRound(replica) {
  do await replica.step();
  while (replica.isInRound());
}

async function start(count, resources) {
  await db('replicas').delete();
  const clock = { now: 0 };
  return { clock, replicas: Array.from({ length: count }, () => replicaOn(clock, resources)) };
}

async function runFor(ms, clock, replicas) {
  for (const end = clock.now + ms; clock.now < end; clock.now += 250)
    for (const each of replicas) await finishRound(each);
}

const accepted = async leases =>
  leases.length
    ? writeFenced(
        db,
        leases.map(lease => ({ lease })),
        () => 'select shard from fenced',
      )
    : [];

async function expectOneHolder(replicas) {
  const confirmed = (await Promise.all(replicas.map(each => each.confirmed()))).flat();
  expect(new Set(confirmed.map(each => each.shard)).size).toBe(confirmed.length);
  // One that has yet to learn of its loss is refused by the database.
  const written = await accepted(replicas.flatMap(each => each.leases.all()));
  expect(new Set(written.map(each => each.shard)).size).toBe(written.length);
}

async function stepOn(steps, replica, replicas) {
  for (let step = 0; step < steps; step++) {
    await replica.step();
    await expectOneHolder(replicas);
  }
}

const EVENT = fc.record({
  replica: fc.nat(2),
  what: fc.constantFrom(
    'step',
    'step',
    'step',
    'round',
    'round',
    'round',
    'fail',
    'wait',
    'work',
    'a minute passes',
    'others run on',
  ),
  ms: fc.constantFrom(100, 1_000, TERM_MS - 150, TERM_MS),
});

test('no two replicas work on a shard at once, however they stall, and they come to an even share', () =>
  fc.assert(
    fc.asyncProperty(fc.array(EVENT, { minLength: 30, maxLength: 60 }), async events => {
      const { clock, replicas } = await start(3);
      for (const { replica, what, ms } of events) {
        const one = replicas[replica];
        if (what === 'wait') clock.now += ms;
        else if (what === 'work') one.work(ms);
        else if (what === 'a minute passes') clock.now += 60_000 - ms;
        else if (what === 'round') await finishRound(one);
        else if (what === 'others run on')
          await runFor(
            ms + 500,
            clock,
            replicas.filter(each => each !== one),
          );
        else await one.step({ fails: what === 'fail' });
        await expectOneHolder(replicas);
      }
      await runFor(TERM_MS + SHARING_MS, clock, replicas);
      await expectOneHolder(replicas);
      expect(replicas.map(each => each.leases.count).sort()).toEqual([85, 85, 86]);
    }),
    { seed: 1, numRuns: 25 },
  ));

const STEPS = [0, 1, 2, 3, 4, 5, 6];

test.each(STEPS)('a replica that wakes %i steps into its round uses no lost shard', async steps => {
  const { clock, replicas } = await start(2);
  const [frozen, other] = replicas;
  await runFor(SHARING_MS, clock, replicas);
  await stepOn(steps, frozen, replicas);
  await runFor(TERM_MS + 500, clock, [other]);
  expect(other.leases.count).toBe(SHARDS);
  await stepOn(20, frozen, replicas);
});

test.each(STEPS)(
  'a renewal that comes %i steps into its eviction is honoured or refused',
  async steps => {
    const { clock, replicas } = await start(2);
    const [late, other] = replicas;
    await runFor(SHARING_MS, clock, replicas);
    await runFor(TERM_MS - 250, clock, [other]);
    await stepOn(steps, other, replicas);
    await finishRound(late);
    await stepOn(20, other, replicas);
  },
);

test('a silent replica loses its shards after the term and not before, and its work is ended', async () => {
  const { clock, replicas } = await start(2);
  const [frozen, other] = replicas;
  await runFor(SHARING_MS, clock, replicas);
  const leased = frozen.leases.all();
  const signal = frozen.leases.signalOf(leased[0]);
  expect(signal.aborted).toBe(false);
  await runFor(TERM_MS - 250, clock, [other]);
  expect(other.leases.count).toBe(SHARDS / 2);
  await runFor(500, clock, [other]);
  expect(other.leases.count).toBe(SHARDS);
  expect(await accepted(leased)).toEqual([]);

  frozen.leases.checkTerm();
  expect(signal.aborted).toBe(true);
  const confirming = expect(frozen.leases.confirm(leased[0])).rejects.toThrow(
    'taken this work over',
  );
  await finishRound(frozen);
  await confirming;
});

test('a busy replica is given longer, and loses that again once it has been calm', async () => {
  const { clock, replicas } = await start(2);
  const [busy, other] = replicas;
  async function stallFor(ms) {
    busy.work(ms);
    await runFor(ms, clock, [other]);
    const hasKept = other.leases.count < SHARDS;
    await runFor(SHARING_MS, clock, replicas);
    return hasKept;
  }
  await runFor(SHARING_MS, clock, replicas);
  expect([await stallFor(4_000), await stallFor(4_000), await stallFor(10_000)]).toEqual([
    false,
    true,
    true,
  ]);
  await runFor(60_000, clock, replicas);
  expect(await stallFor(4_000)).toBe(false);
});

test('a large replica may pause, and for longer while it takes shards over', async () => {
  const { clock, replicas } = await start(3, 200_000);
  const [first, second] = replicas;
  const counts = () => [first, second].map(each => each.leases.count);
  await runFor(70_000, clock, replicas);
  const shares = counts();
  await runFor(4_500, clock, [first, replicas[2]]);
  await runFor(1_000, clock, replicas);
  expect(counts()).toEqual(shares);

  // The third is dead, and the second stalls as soon as it has its new share.
  const diedAt = clock.now;
  while (second.leases.count === shares[1]) await runFor(250, clock, [first, second]);
  expect(clock.now - diedAt).toBeLessThan(6_500);
  await runFor(20_000, clock, [first]);
  expect(counts()).toEqual([SHARDS / 2, SHARDS / 2]);
});

test('shards move while the fleet grows', () => {
  let resources = 100_000;
  const term = new Term(() => (resources += 100));
  term.expectMove(0);
  expect([term.coversMove, term.next(250) > 12_000, term.coversMove]).toEqual([false, true, true]);
});

test('an outage of the database moves no shard', async () => {
  const { clock, replicas } = await start(2);
  await runFor(SHARING_MS, clock, replicas);
  const before = await db('shards');
  clock.now += 10 * TERM_MS;
  await runFor(1_000, clock, replicas.slice(0, 1));
  await runFor(1_000, clock, replicas);
  expect(await db('shards')).toEqual(before);
});

test('a shard with work under way is not given away', async () => {
  const { clock, replicas } = await start(2);
  const [first] = replicas;
  await runFor(500, clock, [first]);
  await first.leases.use(0, () => runFor(SHARING_MS, clock, replicas));
  expect(first.leases.of(0)).toBeDefined();
  expect(first.leases.of(1)).toBeUndefined();
  expect(replicas.map(each => each.leases.count)).toEqual([SHARDS / 2, SHARDS / 2]);
});

test('a replica gives its shards to a new one a few at a time', async () => {
  const { clock, replicas } = await start(2);
  const [first] = replicas;
  await runFor(500, clock, [first]);
  const counts = [];
  first.leases.events.on('loss', () => counts.push(first.leases.count));
  await runFor(SHARING_MS, clock, replicas);
  expect(counts).toEqual([240, 224, 208, 192, 176, 160, 144, 128]);
});
