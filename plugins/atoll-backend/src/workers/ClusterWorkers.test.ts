import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { KubeClient } from '@atoll/kube';
import * as fc from 'fast-check';
import knex from 'knex';
import { expect, test } from 'vitest';
import { Keyring } from '../credentials/Keyring';
import { DeliveryRecords } from '../delivery/DeliveryRecords';
import { OrderStore } from '../orders/OrderStore';
import { LeaseRecords } from '../shards/LeaseRecords';
import { ShardLeases } from '../shards/ShardLeases';
import { shardOf } from '../shards/shardOf';
import { ResourceCache } from '../store/ResourceCache';
import { Store } from '../store/Store';
import { ClusterWorkers } from './ClusterWorkers';

const OWNER = 'Thing/one';
const OFTEN = { interval: 5, timeout: 20_000 };

/** The workers on a real database, with one task. */
async function openWorkers(run) {
  const db = knex({
    client: 'better-sqlite3',
    connection: { filename: ':memory:' },
    useNullAsDefault: true,
  });
  await db.migrate.latest({ directory: join(import.meta.dirname, '../../migrations') });
  const store = new Store(db, new ResourceCache());
  const orders = new OrderStore(store, new Keyring(['a key that only this test ever uses']));
  const leases = new ShardLeases(new LeaseRecords(db), true, store.writer);
  const stop = new AbortController();
  const workers = new ClusterWorkers({
    ...{ store, orders, leases, registry: { task: () => ({ run }) }, logger: { warn() {} } },
    connections: { follow() {}, keepOnly() {}, client: async () => db },
    metrics: { backlogs: new Map(), tasks: { inc() {} } },
    holds: { admit: async () => {} },
  });
  const running = workers.run(stop.signal);
  await leases.round();
  const keyOf = (cluster, part) => ({ owner: OWNER, cluster, task: 'test', part });
  return {
    ...{ db, orders, leases, workers },
    order: (cluster, input, { part = '', lease = leases.of(shardOf('one')) } = {}) =>
      orders.place(lease, { ...keyOf(cluster, part), json: JSON.stringify(input) }),
    drop: cluster =>
      orders.place(leases.of(shardOf('one')), { ...keyOf(cluster, ''), becomes: 'dropped' }),
    reports: async () =>
      Object.fromEntries(
        (await orders.ofOwner(OWNER)).map(each => [each.cluster, each.isAnswered && each.report]),
      ),
    move: () => leases.leave().then(() => leases.round()),
    stop: () => (stop.abort(), running),
    async [Symbol.asyncDispose]() {
      await this.stop();
      await db.destroy();
    },
  };
}

const EVENT = fc.record({
  what: fc.constantFrom('order', 'order', 'order', 'drop', 'move', 'go on', 'go on', 'fail'),
  cluster: fc.constantFrom('east', 'west'),
  value: fc.nat(2),
  turns: fc.nat(6),
});

test('each cluster ends as its last order says, and a report that counts is never for another', () =>
  fc.assert(
    fc.asyncProperty(fc.array(EVENT, { minLength: 10, maxLength: 40 }), async events => {
      const [wanted, actual, paused, overlaps] = [{}, {}, new Map(), []];
      let isFree = false;
      await using hub = await openWorkers(async (value, context) => {
        const { cluster } = context;
        if (paused.has(cluster)) overlaps.push(cluster);
        if (!isFree) {
          paused.set(cluster, Promise.withResolvers());
          await paused.get(cluster).promise.finally(() => paused.delete(cluster));
        }
        await context.permit('Set it');
        return { output: (actual[cluster] = value) };
      });
      try {
        for (const { what, cluster, value, turns } of events) {
          if (what === 'order') await hub.order(cluster, (wanted[cluster] = value));
          if (what === 'drop') await hub.drop(cluster).then(() => delete wanted[cluster]);
          if (what === 'move') await hub.move();
          if (what === 'go on') paused.get(cluster)?.resolve();
          if (what === 'fail') paused.get(cluster)?.reject(new Error('It failed'));
          for (let turn = 0; turn < turns; turn++) await nextTurn();
          for (const [name, report] of Object.entries(await hub.reports()))
            if (report && !report.error)
              expect([report.output, actual[name]]).toEqual([wanted[name], wanted[name]]);
        }
      } finally {
        isFree = true;
        for (const each of paused.values()) each.resolve();
      }
      const answers = Object.entries(wanted).map(([name, output]) => [name, { output }]);
      await expect.poll(hub.reports, OFTEN).toEqual(Object.fromEntries(answers));
      await expect.poll(async () => (await hub.db('orders')).length, OFTEN).toBe(answers.length);
      expect(actual).toMatchObject(wanted);
      expect(overlaps).toEqual([]);
    }),
    { seed: 1, numRuns: 20 },
  ));

test('a run that finds the same writes no report, and neither order nor report is stored in clear', async () => {
  let runs = 0;
  await using hub = await openWorkers(
    async input => (runs++, { output: input, requeueAfterMs: 1 }),
  );
  await hub.order('east', 'a password');
  await expect.poll(hub.reports, OFTEN).toEqual({ east: { output: 'a password' } });
  const [[before], ran] = [await hub.db('orders'), runs];
  await expect.poll(() => runs, OFTEN).toBeGreaterThan(ran + 3);
  expect((await hub.db('orders'))[0].report).toBe(before.report);
  expect(JSON.stringify(before)).not.toContain('password');
});

test("the database's failure replaces no report, and is told without its query where there is none", async () => {
  let runs = 0;
  await using hub = await openWorkers(async (output, { cluster }) => {
    if (cluster === 'west' || ++runs > 1) await hub.db('missing');
    return { output, requeueAfterMs: 1 };
  });
  await Promise.all([hub.order('east', 'well'), hub.order('west', 'well')]);
  await expect.poll(() => runs, OFTEN).toBeGreaterThan(2);
  await expect.poll(hub.reports, OFTEN).toEqual({
    east: { output: 'well' },
    west: { error: "Atoll's database is not available: no such table: missing" },
  });
});

test('clusters that hang delay no other', async () => {
  const hang = Promise.withResolvers();
  await using hub = await openWorkers(async (_, { cluster }) => {
    if (cluster !== 'well') await hang.promise;
    return { output: 'done' };
  });
  try {
    await Promise.all(
      Array.from({ length: 200 }, (_, n) => hub.order(`sick-${n % 40}`, n, { part: `${n}` })),
    );
    await hub.order('well', 1);
    await expect
      .poll(hub.reports, OFTEN)
      .toMatchObject({ well: { output: 'done' }, 'sick-0': false });
  } finally {
    hang.resolve();
  }
});

test('after a takeover, no more clusters are begun than can be dialled in time', async () => {
  const sockets = [];
  const silent = createServer(socket => sockets.push(socket)).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const server = `https://127.0.0.1:${silent.address().port}`;
  const clients = [];
  let isDown = false;
  await using hub = await openWorkers(async output => {
    if (isDown) await clients[clients.push(new KubeClient({ server })) - 1].request('GET', '/');
    return { output };
  });
  await Promise.all(Array.from({ length: 600 }, (_, n) => hub.order(`cluster-${n}`, 'done')));
  await expect.poll(async () => Object.values(await hub.reports()), OFTEN).not.toContain(false);
  try {
    isDown = true;
    await hub.move();
    await expect.poll(() => sockets.length, OFTEN).toBeGreaterThan(64);
    // A dial that hangs has its place for 2 s, and a request has 15 s.
    expect(clients.length - sockets.length).toBeLessThan(4 * 32);
  } finally {
    isDown = false;
    silent.close();
    for (const socket of sockets) socket.destroy();
  }
}, 30_000);

test("a former holder's orders, reports and records are refused", async () => {
  await using hub = await openWorkers(async output => ({ output }));
  const [planner, worker] = ['one', 'east'].map(name => hub.leases.of(shardOf(name)));
  await hub.move();
  await hub.order('east', 'new');
  await expect.poll(hub.reports, OFTEN).toEqual({ east: { output: 'new' } });
  const [stored] = await hub.orders.ofOwner(OWNER);

  await hub.order('east', 'stale', { lease: planner });
  await hub.orders.answer(worker, stored, { output: 'stale' });
  expect(await hub.orders.ofOwner(OWNER)).toEqual([stored]);

  const records = new DeliveryRecords(hub.db);
  const record = { kind: 'Namespace', metadata: { name: 'web' } };
  await expect(records.of(stored, worker).save(record)).rejects.toThrow('taken this work over');
  await records.of(stored, hub.leases.of(worker.shard)).save(record);
  await records.of(stored, worker).forget(record);
  expect(await records.list(stored)).toEqual([record]);
});

test('a run may not write once its cluster has moved', async () => {
  const [begun, moved, asked] = [1, 2, 3].map(() => Promise.withResolvers());
  await using hub = await openWorkers(async (output, context) => {
    begun.resolve();
    await moved.promise;
    asked.resolve(context.permit('Set it').catch(error => error.name));
    return { output };
  });
  await hub.order('east', 1);
  await begun.promise;
  await hub.move().finally(moved.resolve);
  expect(await asked.promise).toBe('LeaseLostError');
});

test('a replica that stops while it reads an order neither runs it nor reports on it', async () => {
  let runs = 0;
  await using hub = await openWorkers(async () => ({ output: ++runs }));
  const { read } = hub.orders;
  const wasRead = Promise.withResolvers();
  hub.orders.read = id => read(id).finally(() => wasRead.resolve(hub.leases.end()));
  await hub.order('east', 1);
  await wasRead.promise;
  await hub.stop();
  expect([runs, await hub.reports()]).toEqual([0, { east: false }]);
});

test('shards that are lost while their orders are listed leave no backlog, for which planners would wait', async () => {
  await using hub = await openWorkers(async output => ({ output }));
  const idsIn = hub.orders.idsIn.bind(hub.orders);
  await expect.poll(() => hub.workers.backlog, OFTEN).toBe(0);
  await hub.leases.leave();
  hub.orders.idsIn = shards => hub.leases.leave().then(() => idsIn(shards));
  await hub.leases.round();
  await expect.poll(() => [hub.leases.count, hub.workers.backlog], OFTEN).toEqual([0, 0]);
});

test('an order that the last holder had taken up and not answered is carried out', async () => {
  await using hub = await openWorkers(async output => ({ output }));
  const lease = hub.leases.of(shardOf('one'));
  await hub.leases.leave();
  await hub.order('east', 'left', { lease });
  await hub.db('orders').update({ worker_due: null });
  await hub.leases.round();
  await expect.poll(hub.reports, OFTEN).toEqual({ east: { output: 'left' } });
});
