import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isReady, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { coreServices, createServiceFactory } from '@backstage/backend-plugin-api';
import { mockCredentials, mockServices } from '@backstage/backend-test-utils';
import { AuthenticationError } from '@backstage/errors';
import knex from 'knex';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DatabaseWatch, SILENCE_MS } from '../../plugins/atoll-backend/src/store/DatabaseWatch';
import { freePort, startPostgres } from '../lab';
import { DatabaseRelay } from './database/DatabaseRelay';
import { project } from './hub/documents';
import { postgresAt, sqliteIn, TestHub } from './hub/TestHub';

let dir, postgres, relay, hub, admin;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'atoll-database-'));
  postgres = await startPostgres(dir);
  relay = await DatabaseRelay.before(postgres);
  hub = await new TestHub({ database: postgresAt(relay.postgres) }).start();
  admin = hub.as('admin');
});
afterAll(async () => {
  await hub?.stop();
  relay?.stop();
  await postgres?.stop();
  if (dir) await rm(dir, { recursive: true, force: true });
});

const make = (name, client = admin) => client.applyAll([project(name, { clusters: [] })]);
const has = async name => (await admin.list(projectKind)).some(each => each.metadata.name === name);
const health = async () => (await fetch(`${hub.url}/api/atoll/v1alpha1/health`)).status;

test('a database in memory is refused, with the config to paste', async () => {
  const database = { client: 'better-sqlite3', connection: ':memory:' };
  await expect(new TestHub({ database }).start()).rejects.toThrow(
    /in memory[^]*connection: \{ directory/,
  );
});

test('a second portal on an SQLite file is refused until the first has stopped, and the first works on', async () => {
  const database = sqliteIn(join(dir, 'contested'));
  const [first, second] = [new TestHub({ database }), new TestHub({ database })];
  onTestFinished(() => Promise.all([first.stop(), second.stop()]));
  await first.start();
  await expect(second.start()).rejects.toThrow(/Another portal is running on .*atoll\.sqlite, and/);
  await make('kept', first.as('admin'));
  const isKept = async portal =>
    isReady(await portal.as('admin').get(projectKind, { name: 'kept' }));
  await expect.poll(() => isKept(first)).toBe(true);
  await first.stop();
  expect(await isKept(await second.start())).toBe(true);
});

test('a process that was frozen reads the answer that has come, and does not blame the database', async () => {
  const db = knex(postgresAt(postgres));
  onTestFinished(() => db.destroy());
  new DatabaseWatch(db);
  const freeze = () =>
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SILENCE_MS + 100);
  db.once('query', () => setImmediate(freeze));
  expect((await db.raw('select 1 as one, pg_sleep(1)')).rows).toMatchObject([{ one: 1 }]);
});

test.each([
  ['in the middle of a write', 'insert into "history"', false],
  ['before a commit arrives', 'COMMIT', false],
  ['after a commit has arrived', 'COMMIT', true],
])(
  'when a connection goes silent %s, its outcome is told truly and writes go on',
  async (when, statement, isDelivered) => {
    const name = when.replaceAll(' ', '-');
    // The hub's own writes of a status would fall into the trap too.
    await expect.poll(async () => (await admin.list(projectKind)).every(isReady)).toBe(true);
    const sprung = relay.silenceAt(statement, { isDelivered });
    const caught = make(name).then(
      () => 200,
      error => error.status,
    );
    await sprung;
    await make(`${name}-next`);
    expect([await caught, await has(name)]).toEqual(isDelivered ? [200, true] : [503, false]);
  },
);

test('a replica that hangs in a write loses the lock with its shards', async () => {
  const { client, connection } = postgresAt(postgres);
  const db = knex({ client, connection: { ...connection, database: 'backstage_plugin_atoll' } });
  onTestFinished(() => db.destroy());
  await expect.poll(async () => (await admin.list(projectKind)).every(isReady)).toBe(true);

  // A write's session bears the last word of its replica's name.
  const sprung = relay.silenceAt('insert into "history"');
  const cut = make('cut').catch(error => error.status);
  await sprung;
  const { name } = await db('replicas').first();
  const named = db('pg_stat_activity').where({ application_name: name.split(' ').at(-1) });
  expect(await named).toHaveLength(1);
  expect(await cut).toBe(503);

  // Unlike a real one's, this session has no time limit, so only the eviction can end it.
  const hung = await db.transaction();
  await hung.raw("set local application_name = 'hung'");
  await hung('revision').forUpdate();
  await db('replicas').insert({ name: 'host 1 id hung', beat: 0 });
  await expect.poll(() => db('pg_stat_activity').where({ application_name: 'hung' })).toEqual([]);
  await hung.rollback();
  await make('after-the-hang');
});

test("a group that leaves the admins' loses its role on every replica", async () => {
  const standby = await new TestHub({ database: postgresAt(postgres) }).start();
  onTestFinished(() => standby.stop());
  for (const [parent, role] of [
    ['platform', 'admin'],
    ['staff', undefined],
  ]) {
    for (const each of [hub, standby])
      each.entities = [{ kind: 'Group', metadata: { name: 'interns' }, spec: { parent } }];
    for (const each of [hub, standby])
      await expect.poll(async () => (await each.as('intern').me()).platformRole).toBe(role);
  }
  await expect(make('mine', standby.as('intern'))).rejects.toMatchObject({ status: 403 });
});

test('a token that could not be checked is tried again, and a bad one is refused', async () => {
  let failures = 0;
  const auth = createServiceFactory({
    service: coreServices.auth,
    deps: {},
    factory() {
      const real = mockServices.auth();
      const authenticate = (...args) =>
        // As Backstage does when it cannot fetch the keys.
        failures-- > 0
          ? Promise.reject(new AuthenticationError('Failed user token verification'))
          : real.authenticate(...args);
      return Object.assign(Object.create(real), {
        authenticate,
        isPrincipal: real.isPrincipal.bind(real),
      });
    },
  });
  const shaky = await new TestHub({
    database: sqliteIn(join(dir, 'sqlite')),
    auth: [auth],
  }).start();
  onTestFinished(() => shaky.stop());
  const ask = token =>
    fetch(`${shaky.url}/api/atoll/v1alpha1/me`, { headers: { authorization: `Bearer ${token}` } });
  failures = 1;
  expect(await (await ask(shaky.tokenOf('admin'))).text()).toMatch(/was not checked.*503/);
  failures = 1;
  expect((await shaky.as('admin').me()).platformRole).toBe('admin');
  for (const token of [mockCredentials.user.invalidToken(), ''])
    expect((await ask(token)).status).toBe(401);
});

test('a sign-in service that fails is a 503 that names it', async () => {
  hub.isSignInDown = true;
  onTestFinished(() => (hub.isSignInDown = false));
  await expect(admin.me()).rejects.toMatchObject({
    status: 503,
    message: expect.stringContaining("the portal's sign-in service failed"),
  });
});

test('a stopped database is a 503 with the cause, and health and the metrics say so', async () => {
  const listener = { host: '127.0.0.1', port: await freePort() };
  const metrics = async () => (await fetch(`http://127.0.0.1:${listener.port}/metrics`)).text();
  expect(await health()).toBe(200);
  await hub.stop();
  await Object.assign(hub, {
    database: postgresAt(postgres),
    atoll: { metrics: listener },
  }).start();
  await expect.poll(metrics).toMatch(/^atoll_shards 256$/m);
  await postgres.stop();
  // The sign-in service has its data there too.
  hub.isSignInDown = true;
  for (const request of [
    () => make('late'),
    () => admin.list(projectKind),
    () => admin.hubHistory(),
  ]) {
    await expect(request()).rejects.toMatchObject({
      status: 503,
      message: expect.stringMatching(/^Atoll's database is not available: (?!.*select)/),
    });
  }
  expect(await health()).toBe(503);
  await expect.poll(metrics).toMatch(/^atoll_leader 0$[^]*^atoll_shards 0$/m);
  postgres = await startPostgres(dir, postgres.port);
  hub.isSignInDown = false;
  await expect.poll(metrics).toMatch(/^atoll_shards 256$/m);
  await expect.poll(health).toBe(200);
  expect(await has('late')).toBe(false);
});
