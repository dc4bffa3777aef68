import {
  exportedServiceKind,
  exportGrantKind,
  exportRequestKind,
  isReady,
  projectKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BUDGET, Estate, SERVICES, withPods } from './faults/Estate';
import { FAULTS } from './faults/faults';
import { Ledger } from './faults/Ledger';
import { project } from './hub/documents';

const ROUNDS = Number(process.env.ATOLL_FAULT_ROUNDS ?? 1);
const SEED = Number(process.env.ATOLL_FAULT_SEED ?? 1);
const NAMES = Object.keys(FAULTS);
const HEALING = { timeout: 180_000, interval: 1_000 };
const estate = new Estate();

beforeAll(() => estate.open());
afterAll(() => estate.close());

test('one replica reconciles, and each shows at once what the other has written', async () => {
  const { replicas } = estate;
  expect((await Promise.all(replicas.map(each => each.isLeading()))).sort()).toEqual([false, true]);
  for (let n = 0; n < 20; n++) {
    await replicas[n % 2].admin.applyAll([project('relay', { description: `${n}`, clusters: [] })]);
    const { spec } = await replicas[(n + 1) % 2].admin.get(projectKind, { name: 'relay' });
    expect(spec.description).toBe(`${n}`);
  }
});

const CHANGE = fc.record({
  replica: fc.nat(1),
  verb: fc.constantFrom('apply', 'apply', 'apply', 'delete', 'approve', 'approve', 'revoke'),
  target: fc.nat(5),
  pods: fc.integer({ min: 1, max: 9 }),
});

const nameOf = ({ verb, target }) =>
  ['apply', 'delete'].includes(verb) ? `ns-${target}` : SERVICES[target % SERVICES.length];

function make(change, replicas, ledger) {
  const { replica, verb, pods } = change;
  const { admin } = replicas[replica % replicas.length];
  const name = nameOf(change);
  const it = { name, project: 'shop' };
  const decide = () => admin.act(exportRequestKind, it, verb, { generation: 1 });
  const [outcome, send] = {
    apply: [`${pods}`, () => admin.applyAll([withPods(name, pods)])],
    delete: [undefined, () => admin.delete(projectNamespaceKind, it, { confirm: name })],
    approve: ['Approved', decide],
    revoke: ['Revoked', decide],
  }[verb];
  return ledger.write(name, outcome, send);
}

async function strikeAll(ledger) {
  const rounds = fc.shuffledSubarray(NAMES, { minLength: NAMES.length });
  const order = (await fc.sample(rounds, { seed: SEED, numRuns: ROUNDS })).flat();
  for (const [index, name] of order.entries()) {
    const seed = SEED * 10_000 + index;
    const changes = await fc.sample(CHANGE, { seed, numRuns: 24, unbiased: true });
    await FAULTS[name](estate, async (replicas, strike) => {
      const inTurn = async some => {
        for (const each of some) await make(each, replicas, ledger);
      };
      await inTurn(changes.slice(0, 8));
      // Writes of different resources race with each other, and with the fault.
      const lanes = Map.groupBy(changes.slice(8), nameOf).values();
      await Promise.all([strike(), ...lanes.map(inTurn)]);
    });
  }
}

/** What the clusters, the broker and the catalog have. */
async function observe(replica) {
  const read = async (cluster, kind) => (await estate.read(cluster, `${kind} -A`)).items;
  const services = records => records.map(each => each.spec.service).sort();
  const names = objects => objects.map(each => each.metadata.name).sort();
  const query = 'filter=spec.type=kubernetes-namespace&filter=spec.type=exported-service';
  return {
    quotas: (await read('east', 'resourcequotas')).map(({ metadata, spec }) => [
      metadata.namespace,
      spec.hard.pods,
    ]),
    namespaces: names(await read('east', 'namespaces -l atoll.dev/project')),
    grants: services(await replica.admin.list(exportGrantKind)),
    listed: services(await replica.admin.list(exportedServiceKind)),
    brokerGrants: services(await read('global', 'exportgrants.atoll.dev')),
    exports: names(await read('east', 'serviceexports')),
    imports: names(await read('east', 'serviceimports')),
    entities: names(await (await replica.get(`catalog/entities?${query}`)).json()),
  };
}

test(
  `nothing is lost in ${ROUNDS * NAMES.length} faults, with seed ${SEED}`,
  { timeout: 400_000 + ROUNDS * 400_000 },
  async () => {
    const workloads = async () =>
      (await estate.read('east', 'deployments -nweb')).items.map(each => each.metadata.uid);
    const before = await workloads();
    const ledger = new Ledger();
    await strikeAll(ledger);

    const leader = await estate.leader();
    const { admin } = leader;
    const namespaces = () => admin.list(projectNamespaceKind);
    const isBusy = each => !isReady(each) || each.metadata.deletionTimestamp;
    await expect.poll(async () => (await namespaces()).filter(isBusy), HEALING).toEqual([]);
    const quotas = (await namespaces()).map(({ metadata, spec }) => [
      metadata.name,
      spec.clusters[0].quota.pods,
    ]);
    const stored = new Map([
      ...quotas,
      ...(await admin.list(exportRequestKind)).map(({ metadata, status }) => [
        metadata.name,
        status.decision?.verdict,
      ]),
    ]);
    for (const [key, possible] of ledger.possible) expect(possible, key).toContain(stored.get(key));
    expect(ledger.acknowledged).toBeGreaterThan(ROUNDS * NAMES.length * 3);
    expect(quotas.reduce((sum, [, pods]) => sum + Number(pods), 0)).toBeLessThanOrEqual(BUDGET);

    const granted = SERVICES.filter(name => stored.get(name) === 'Approved');
    await expect
      .poll(() => observe(leader), HEALING)
      .toEqual({
        quotas,
        namespaces: quotas.map(([name]) => name),
        ...{ grants: granted, listed: granted, brokerGrants: granted, imports: granted },
        exports: [...granted, 'rogue'],
        entities: [
          ...quotas.map(([name]) => `ns.shop.${name}`),
          ...granted.map(name => `svc.lab.web.${name}`),
        ],
      });
    expect(await workloads()).toEqual(before);
    expect(await admin.list(recoveryKind)).toEqual([]);
    for (const replica of estate.replicas)
      expect(await replica.admin.list(projectNamespaceKind)).toEqual(await namespaces());
    console.log(`The hub acknowledged ${ledger.acknowledged} writes`);
  },
);
