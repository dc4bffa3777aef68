import { join } from 'node:path';
import {
  clusterKind,
  exportGrantKind,
  exportRequestKind,
  isReady,
  projectKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_CLUSTERS, startPostgres, untilReady, waitFor, webServer } from '../lab';
import { Ledger } from './faults/Ledger';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { HubProcess } from './hub/HubProcess';
import { postgresAt } from './hub/TestHub';
import { openApiOnlyLab } from './openApiOnlyLab';

const ROUNDS = Number(process.env.ATOLL_FAULT_ROUNDS ?? 1);
const SEED = Number(process.env.ATOLL_FAULT_SEED ?? 1);
const BUDGET = 30;
const SERVICES = ['a', 'b', 'c'];
const WEB = { name: 'web', project: 'shop' };
let lab, discard, postgres, hubs, canary;

const read = async (cluster, line) =>
  JSON.parse(await lab.cluster(cluster).kubectl(['get', ...line.split(' '), '-ojson']));
const withPods = (name, pods) => namespace('shop', name, [{ name: 'east', quota: { pods } }]);
const leader = () =>
  waitFor('a leader', () =>
    Promise.any(
      hubs.map(async hub =>
        (await hub.isLeading()) ? hub : Promise.reject(new Error('It is not')),
      ),
    ),
  );

beforeAll(async () => {
  ({ lab, discard } = await openApiOnlyLab());
  postgres = await startPostgres(join(lab.dir, 'postgres'));
  await Promise.all(
    DEFAULT_CLUSTERS.slice(0, 2).map(spec => lab.addCluster({ ...spec, nodes: [] })),
  );
  hubs = [0, 1].map(() => new HubProcess(lab.dir, postgresAt(postgres)));
  for (const hub of hubs) await hub.start();
  const admin = hubs[1].as('admin');
  for (const name of ['global', 'east']) {
    await admin.importCluster({
      name,
      role: name === 'global' ? name : undefined,
      connection: lab.cluster(name).connection,
    });
    await untilReady(admin, clusterKind, { name });
  }
  await admin.applyAll([
    clusterSet('lab', { clusters: ['east'], cable: 'none' }),
    project('shop', { clusters: [{ name: 'east', quota: { pods: BUDGET } }] }),
    withPods('web', 3),
  ]);
  await untilReady(admin, projectNamespaceKind, WEB);
  const input = SERVICES.map(name => webServer('web', name, 'Hello')).join('\n---\n');
  await lab.cluster('east').kubectl(['apply', '-f-'], { input });
  await hubs[0]
    .as('owner')
    .applyAll(
      SERVICES.map(name => exportRequest('shop', name, { namespace: 'web', clusters: ['east'] })),
    );
  canary = (await read('east', 'deployment a -nweb')).metadata.uid;
});
afterAll(async () => {
  await Promise.all((hubs ?? []).map(hub => hub.stop()));
  await postgres?.stop();
  await discard?.();
});

test('one replica reconciles, and each shows at once what the other has written', async () => {
  expect((await Promise.all(hubs.map(hub => hub.isLeading()))).sort()).toEqual([false, true]);
  for (let n = 0; n < 20; n++) {
    await hubs[n % 2]
      .as('admin')
      .applyAll([project('relay', { description: `${n}`, clusters: [] })]);
    expect(
      (await hubs[(n + 1) % 2].as('admin').get(projectKind, { name: 'relay' })).spec.description,
    ).toBe(`${n}`);
  }
});

/** Each runs `work` while something is broken, and then mends that. */
const FAULTS = {
  async 'the leader is killed'(work) {
    const victim = await leader();
    await work(hubs, () => victim.stop());
    await leader();
    await victim.start();
  },
  async 'the leader freezes'(work) {
    const victim = await leader();
    const other = hubs.find(hub => hub !== victim);
    await work([other], async () => victim.signal('SIGSTOP'));
    await waitFor('the takeover', () => other.isLeading());
    victim.signal('SIGCONT');
    await waitFor('its retreat', async () => !(await victim.isLeading()));
  },
  'PostgreSQL restarts': work =>
    work(hubs, async () => {
      await postgres.stop();
      postgres = await startPostgres(join(lab.dir, 'postgres'), postgres.port);
    }),
  // Its watches end too, and must list again.
  ...Object.fromEntries(
    ['global', 'east'].map(name => [
      `${name} stops`,
      async work => {
        await work(hubs, () => lab.cluster(name).stopApi());
        await lab.cluster(name).startApi();
      },
    ]),
  ),
};

const CHANGE = fc.record({
  replica: fc.nat(1),
  kind: fc.nat(3),
  target: fc.nat(5),
  pods: fc.integer({ min: 1, max: 9 }),
});

test(
  `nothing is lost in ${ROUNDS * 5} faults, with seed ${SEED}`,
  { timeout: ROUNDS * 400_000 },
  async () => {
    const ledger = new Ledger();
    function change(replicas, { replica, kind, target, pods }) {
      const hub = replicas[replica % replicas.length].as('admin');
      if (kind < 2)
        return ledger.write(`ns-${target}`, `${pods}`, () =>
          hub.applyAll([withPods(`ns-${target}`, pods)]),
        );
      const name = SERVICES[target % SERVICES.length];
      const [verb, phase] = kind === 2 ? ['approve', 'Approved'] : ['revoke', 'Revoked'];
      return ledger.write(name, phase, () =>
        hub.act(exportRequestKind, { name, project: 'shop' }, verb, { generation: 1 }),
      );
    }
    const order = (
      await fc.sample(fc.shuffledSubarray(Object.keys(FAULTS), { minLength: 5 }), {
        seed: SEED,
        numRuns: ROUNDS,
      })
    ).flat();
    for (const [index, name] of order.entries()) {
      const changes = await fc.sample(CHANGE, {
        seed: SEED * 10_000 + index,
        numRuns: 24,
        unbiased: true,
      });
      await FAULTS[name](async (replicas, strike) => {
        for (const each of changes.slice(0, 8)) await change(replicas, each);
        const struck = strike();
        // Writes of different resources race with each other, and with the fault.
        const lanes = Map.groupBy(changes.slice(8), ({ kind, target }) =>
          kind < 2 ? target : SERVICES[target % SERVICES.length],
        );
        await Promise.all([
          struck,
          ...[...lanes.values()].map(async lane => {
            for (const each of lane) await change(replicas, each);
          }),
        ]);
      });
    }

    const admin = (await leader()).as('admin');
    const namespaces = () => admin.list(projectNamespaceKind);
    await expect
      .poll(async () => (await namespaces()).filter(each => !isReady(each)), { timeout: 120_000 })
      .toEqual([]);
    const stored = new Map([
      ...(await namespaces()).map(({ metadata, spec }) => [
        metadata.name,
        spec.clusters[0].quota.pods,
      ]),
      ...(await admin.list(exportRequestKind)).map(({ metadata, status }) => [
        metadata.name,
        status.decision?.verdict,
      ]),
    ]);
    for (const [key, possible] of ledger.possible) expect(possible, key).toContain(stored.get(key));
    expect(ledger.acknowledged).toBeGreaterThan(order.length * 3);

    const quotas = (await namespaces()).map(({ metadata }) => [
      metadata.name,
      stored.get(metadata.name),
    ]);
    expect(quotas.reduce((sum, [, pods]) => sum + Number(pods), 0)).toBeLessThanOrEqual(BUDGET);
    const granted = SERVICES.filter(name => stored.get(name) === 'Approved');
    const state = async () => ({
      quotas: (await read('east', 'resourcequotas -A')).items.map(({ metadata, spec }) => [
        metadata.namespace,
        spec.hard.pods,
      ]),
      grants: (await admin.list(exportGrantKind)).map(each => each.spec.service),
      broker: (await read('global', 'exportgrants.atoll.dev -A')).items.map(
        each => each.spec.service,
      ),
      exports: (await read('east', 'serviceexports -A')).items.map(each => each.metadata.name),
    });
    await expect
      .poll(state, { timeout: 120_000, interval: 500 })
      .toEqual({ quotas, grants: granted, broker: granted, exports: granted });
    expect((await read('east', 'deployment a -nweb')).metadata.uid).toBe(canary);
    expect(await admin.list(recoveryKind)).toEqual([]);
    for (const hub of hubs)
      expect(await hub.as('admin').list(projectNamespaceKind)).toEqual(await namespaces());
  },
);
