import {
  clusterKind,
  exportedServiceKind,
  exportGrantKind,
  exportRequestKind,
  isReady,
  projectKind,
  projectNamespaceKind,
  recoveryKind,
} from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes } from '@atoll/kube';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '../lab';
import { Door } from './faults/Door';
import { BUDGET, Estate, SERVICES, withPods } from './faults/Estate';
import { FAULTS, WITH_PODS, WITHOUT_PODS } from './faults/faults';
import { Ledger } from './faults/Ledger';
import { untilShared } from './faults/Replica';
import { project } from './hub/documents';

const SEED = Number(process.env.ATOLL_FAULT_SEED ?? 1);
const hasPods = Boolean(process.env.ATOLL_FAULT_PODS);
const ALL = { ...FAULTS, ...(hasPods ? WITH_PODS : WITHOUT_PODS) };
const NAMES = Object.keys(ALL);
const COUNT = Number(process.env.ATOLL_FAULTS ?? NAMES.length);
/** After one of each, a quick fault comes this many times as often as a slow one. */
const QUICK_WEIGHT = 15;
/** Time counts only in a run that is asked for, since a build server may be slow. */
const REVOCATION_LIMIT_MS = process.env.ATOLL_FAULTS ? 5_000 : Infinity;
const HEALING = { timeout: 180_000, interval: 1_000 };
const estate = new Estate({ hasPods });

beforeAll(() => estate.open());
afterAll(() => estate.close());

test('the replicas share the work, and each shows at once what another has written', async () => {
  const { replicas } = estate;
  await untilShared(replicas);
  const leaders = () => Promise.all(replicas.map(each => each.metric('atoll_leader')));
  await expect.poll(async () => (await leaders()).sort()).toEqual([0, 0, 1]);
  for (let n = 0; n < 20; n++) {
    await replicas[n % 3].admin.applyAll([project('relay', { description: `${n}`, clusters: [] })]);
    const { spec } = await replicas[(n + 1) % 3].admin.get(projectKind, { name: 'relay' });
    expect(spec.description).toBe(`${n}`);
  }
});

test('nobody registers a catalog location, which could put a group under the admins', async () => {
  const [replica] = estate.replicas;
  const answer = await fetch(`${replica.url}/api/catalog/locations`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${await replica.token('outsider')}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({ type: 'url', target: `${replica.url}/groups.yaml` }),
  });
  expect(answer.status).toBe(403);
});

const CHANGE = fc.record({
  replica: fc.nat(2),
  verb: fc.constantFrom(
    'apply',
    'apply',
    'apply',
    'delete',
    'approve',
    'approve',
    'revoke',
    'label',
    'unlabel',
  ),
  target: fc.nat(5),
  pods: fc.integer({ min: 1, max: 9 }),
});

const nameOf = ({ verb, target }) =>
  ({ apply: `ns-${target}`, delete: `ns-${target}`, label: 'vault', unlabel: 'vault' })[verb] ??
  SERVICES[target % SERVICES.length];

function make(change, replicas, ledger) {
  const { replica, verb, pods } = change;
  const { admin } = replicas[replica % replicas.length];
  const name = nameOf(change);
  const it = { name, project: 'shop' };
  const decide = () => admin.act(exportRequestKind, it, verb, { generation: 1 });
  const label = (hasVault, confirm) =>
    admin.applyAll([estate.member('east', { hasVault })], { confirm });
  const [outcome, send] = {
    label: ['yes', () => label(true)],
    // Mostly without a confirmation. Then it must be refused, unless it uninstalls nothing.
    unlabel: [
      'no',
      async () => {
        const confirm = pods === 1 ? 'east' : undefined;
        const [{ destroys }] = await label(false, confirm);
        if (!confirm && destroys) ledger.unconfirmed.push(...destroys);
      },
    ],
    apply: [`${pods}`, () => admin.applyAll([withPods(name, pods)])],
    delete: [undefined, () => admin.delete(projectNamespaceKind, it, { confirm: name })],
    approve: ['Approved', decide],
    revoke: ['Revoked', decide],
  }[verb];
  return ledger.write(name, outcome, send);
}

/** What no change and no fault may touch: all that people keep, and all of `west` that is not about `east`. */
async function untouchable() {
  const { east, west } = estate.clients;
  const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
  const names = async (client, type, namespace, field) =>
    (await client.list(type, { namespace, metadataOnly: true })).items
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(
        ({ kind, metadata }) =>
          `${kind} ${metadata.namespace}/${metadata.name} ${metadata.uid} ${field && metadata[field]}`,
      );
  const lists = await Promise.all([
    names(east, claim, 'vault'),
    ...['web', 'calm'].map(namespace =>
      names(east, builtinTypes.deployment, namespace, 'generation'),
    ),
    ...[claim, builtinTypes.secret, builtinTypes.configMap].map(type =>
      names(west, type, 'vault', 'resourceVersion'),
    ),
    names(west, builtinTypes.secret, 'atoll-mesh', 'resourceVersion'),
    ...['atoll-mesh', 'calm'].map(namespace => names(west, builtinTypes.pod, namespace)),
  ]);
  return lists.flat();
}

/** By fault and access, the longest that a revocation took. */
async function strikeAll(ledger) {
  const [once] = await fc.sample(fc.shuffledSubarray(NAMES, { minLength: NAMES.length }), {
    seed: SEED,
    numRuns: 1,
  });
  const weighted = NAMES.flatMap(name => Array(ALL[name].isQuick ? QUICK_WEIGHT : 1).fill(name));
  const more = await fc.sample(fc.constantFrom(...weighted), {
    seed: SEED,
    numRuns: COUNT,
    unbiased: true,
  });
  const [door, slowest] = [new Door(estate), {}];
  let before = await untouchable();
  for (const [index, name] of [...once, ...more].slice(0, COUNT).entries()) {
    const changes = await fc.sample(CHANGE, {
      seed: SEED * 10_000 + index,
      numRuns: ALL[name].isQuick ? 8 : 16,
      unbiased: true,
    });
    const [start, revocations] = [performance.now(), []];
    await door.open();
    await ALL[name].run(estate, async (replicas, strike) => {
      const inTurn = async some => {
        for (const each of some) await make(each, replicas, ledger);
      };
      await inTurn(changes.slice(0, changes.length / 4));
      const strikeAndRevoke = async () => {
        await strike();
        revocations.push(...(await door.shut(replicas, ALL[name].away)));
      };
      // Writes of different resources race with each other, and with the fault.
      const lanes = Map.groupBy(changes.slice(changes.length / 4), nameOf).values();
      await Promise.all([strikeAndRevoke(), ...lanes.map(inTurn)]);
    });
    // An agent on a node that has just come back may still be starting, into the next fault.
    const catchUp = ALL[name].away?.includes('east') && (await door.untilShutEverywhere());
    for (const [access, ms] of revocations)
      slowest[`${name}: ${access}`] = Math.max(ms, slowest[`${name}: ${access}`] ?? 0);
    const after = await waitFor('the clusters', untouchable);
    // A long run goes on, so that it finds more than one thing.
    expect.soft(after, `after fault ${index + 1}, ${name}`).toEqual(before);
    before = after;
    if (!process.env.ATOLL_FAULTS) continue;
    const [access, ms] = revocations.toSorted((a, b) => b[1] - a[1])[0];
    const seconds = ((performance.now() - start) / 1_000).toFixed(1);
    const late = catchUp ? ` East caught up in ${catchUp} ms.` : '';
    console.log(
      `${index + 1} ${name}, ${seconds} s.${late} Last to end: ${access}, after ${ms} ms.`,
    );
  }
  return slowest;
}

/** What the clusters, the broker and the catalog have. */
async function observe(replica) {
  const read = async (cluster, kind) => (await estate.read(cluster, `${kind} -A`)).items;
  const services = records => records.map(each => each.spec.service).sort();
  const names = objects => objects.map(each => each.metadata.name).sort();
  const query = 'filter=spec.type=kubernetes-namespace&filter=spec.type=exported-service';
  return {
    charts: (await read('east', 'statefulsets')).length,
    quotas: (await read('east', 'resourcequotas'))
      .filter(({ metadata }) => metadata.namespace !== 'atoll-mesh')
      .map(({ metadata, spec }) => [metadata.namespace, spec.hard.pods]),
    namespaces: names(await read('east', 'namespaces -l atoll.dev/project=shop')),
    grants: services(await replica.admin.list(exportGrantKind)),
    listed: services(await replica.admin.list(exportedServiceKind)),
    brokerGrants: services(await read('global', 'exportgrants.atoll.dev')),
    exports: names(await read('east', 'serviceexports')),
    imports: names(await read('west', 'serviceimports')),
    entities: names(await (await replica.get(`catalog/entities?${query}`)).json()),
  };
}

test(
  `nothing is lost in ${COUNT} faults, with seed ${SEED}`,
  { timeout: 400_000 + COUNT * 60_000 },
  async () => {
    const ledger = new Ledger();
    ledger.possible.set('vault', ['yes']);
    const slowest = await strikeAll(ledger);
    console.log(
      `The hub acknowledged ${ledger.acknowledged} writes. The slowest revocations, in ms:`,
      slowest,
    );

    const [first] = estate.replicas;
    const { admin } = first;
    const namespaces = () => admin.list(projectNamespaceKind, { project: 'shop' });
    const isBusy = each => !isReady(each) || each.metadata.deletionTimestamp;
    await expect.poll(async () => (await namespaces()).filter(isBusy), HEALING).toEqual([]);
    const quotas = (await namespaces()).map(({ metadata, spec }) => [
      metadata.name,
      spec.clusters[0].quota.pods,
    ]);
    const stored = new Map([
      ...quotas,
      ['vault', (await admin.get(clusterKind, { name: 'east' })).metadata.labels?.vault ?? 'no'],
      ...(await admin.list(exportRequestKind)).map(({ metadata, status }) => [
        metadata.name,
        status.decision?.verdict,
      ]),
    ]);
    for (const [key, possible] of ledger.possible) expect(possible, key).toContain(stored.get(key));
    expect(ledger.acknowledged).toBeGreaterThan(COUNT * 2);
    expect(quotas.reduce((sum, [, pods]) => sum + Number(pods), 0)).toBeLessThanOrEqual(BUDGET);

    const granted = SERVICES.filter(name => stored.get(name) === 'Approved');
    await expect
      .poll(() => observe(first), HEALING)
      .toEqual({
        charts: stored.get('vault') === 'yes' ? 1 : 0,
        quotas,
        namespaces: quotas.map(([name]) => name),
        ...{ grants: granted, listed: granted, brokerGrants: granted, imports: granted },
        exports: [...granted, 'rogue'],
        entities: [
          'ns.calm.calm',
          ...quotas.map(([name]) => `ns.shop.${name}`),
          ...granted.map(name => `svc.lab.web.${name}`),
        ],
      });
    expect(ledger.unconfirmed).toEqual([]);
    expect(await admin.list(recoveryKind)).toEqual([]);
    for (const replica of estate.replicas)
      expect(await replica.admin.list(projectNamespaceKind, { project: 'shop' })).toEqual(
        await namespaces(),
      );
    expect(Object.entries(slowest).filter(([, ms]) => ms > REVOCATION_LIMIT_MS)).toEqual([]);
  },
);
