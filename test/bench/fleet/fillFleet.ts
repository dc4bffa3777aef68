import { setTimeout as delay } from 'node:timers/promises';
import {
  clusterKind,
  clusterSetKind,
  exportedServiceKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, toRecord } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import chunk from 'lodash/chunk.js';
import range from 'lodash/range.js';
import { clusterSet, exportRequest, namespace, project } from '../../integration/hub/documents';
import { waitFor } from '../../lab';
import { inParallel } from '../inParallel';

import { reportAsGateways } from './reportAsGateways';

export const NAMESPACES_EACH = 20;
const SET_SIZE = 10;
const LONG = { timeoutMs: 3_600_000 };
const PORTS = [{ protocol: 'TCP', port: 80 }];

export const simulatedName = n => `sim-${n}`;

const exportsAt = (size, each = NAMESPACES_EACH) => (size / 5) * each;

const namespacesOf = name => range(NAMESPACES_EACH).map(n => `${name}-ns-${n}`);

async function untilThereAre({ admin, log }, total, kind, filter = ['ready=yes']) {
  const count = async () =>
    (await delay(1000 + total / 20).then(() => admin.page(kind, { filter, limit: 0 }))).total;
  await waitFor(`${total} ${kind.plural}`, async () => (await count()) >= total, LONG);
  log(`${total} ${kind.plural}`);
}

/** A hub that has more writes than it can take refuses some, or gives up on a cluster, and changes nothing. */
const untilTaken = write =>
  write().catch(async error => {
    const isLate = error.checks?.some(
      each => each.name === 'reachability' && each.status === 'failed',
    );
    if (error.status !== 503 && !isLate) throw error;
    await delay(5000);
    return untilTaken(write);
  });

function applyAll(hub, documents) {
  const batches = chunk(documents, 100);
  return inParallel(0, batches.length, n => untilTaken(() => hub.applyAll(batches[n])));
}

export async function addClusters(fleet, from, to) {
  const { admin, simulated } = fleet;
  await inParallel(from, to, n => {
    const name = simulatedName(n);
    return untilTaken(() =>
      admin.importCluster({ name, connection: simulated.connectionOf(name) }),
    );
  });
  await untilThereAre(fleet, to, clusterKind);
}

/** Gives each cluster a project with 20 namespaces. */
async function addProjects(fleet, from, to) {
  const { admin } = fleet;
  const names = range(from, to).map(simulatedName);
  const budget = { quota: { pods: 1000 }, namespaceDefault: { pods: 10 } };
  await applyAll(
    admin,
    names.map(name => project(name, { members: [], clusters: [{ name, ...budget }] })),
  );
  await applyAll(
    admin,
    names.flatMap(name => namespacesOf(name).map(each => namespace(name, each, [{ name }]))),
  );
  await untilThereAre(fleet, to * NAMESPACES_EACH, projectNamespaceKind);
}

async function addSets(fleet, sets, setName) {
  const { admin } = fleet;
  const spec = { role: 'third-party', mesh: { managedElsewhere: true } };
  await applyAll(
    admin,
    sets.flat().map(name => ({
      apiVersion: 'atoll.dev/v1alpha1',
      kind: 'Cluster',
      metadata: { name },
      spec,
    })),
  );
  await applyAll(
    admin,
    sets.map((clusters, n) => clusterSet(setName(n), { clusters })),
  );
  await waitFor(
    'the brokers',
    async () => (await admin.list(clusterSetKind)).every(each => each.status.brokerEpoch),
    LONG,
  );

  const added = sets.map((_, n) => admin.get(clusterSetKind, { name: setName(n) }));
  await reportAsGateways(fleet, await Promise.all(added));
}

/**
 * Grows the fleet to `size`. A fifth of the clusters are in sets of ten, and export a Service from
 * `exportsEach` namespaces to a neighbour. This stands in for their agents.
 */
export async function fillFleet(fleet, size, { from = 0, exportsEach = NAMESPACES_EACH } = {}) {
  const { admin, owner, simulated, global, log } = fleet;
  const until = (kind, total, filter) => untilThereAre(fleet, total, kind, filter);
  await addClusters(fleet, from, size);

  const sets = chunk(range(from, from + (size - from) / 5).map(simulatedName), SET_SIZE);
  const setName = n => `set-${from + n}`;
  await addSets(fleet, sets, setName);
  // Helm renders the agents' chart once for each member.
  await until(extensionInstallKind, size / 5, ['state=ManagedElsewhere']);
  await addProjects(fleet, from, size);

  const exports = sets.flatMap((members, set) =>
    members.flatMap((cluster, n) =>
      namespacesOf(cluster)
        .slice(0, exportsEach)
        .map(name => ({
          set,
          cluster,
          name,
          consumer: members[(n + 1) % members.length],
        })),
    ),
  );
  const broker = new KubeClient(global);
  await inParallel(0, exports.length, async n => {
    const { set, cluster, name } = exports[n];
    await simulated.create(cluster, `/api/v1/namespaces/${name}/services`, {
      metadata: { namespace: name, name: 'api' },
      spec: { selector: { app: 'api' }, ports: PORTS },
    });

    const offer = {
      cluster,
      namespace: name,
      service: 'api',
      type: 'ClusterSetIP',
      ports: PORTS,
      selector: { app: 'api' },
      exportedAt: new Date().toISOString(),
    };
    await broker.create(
      toRecord(
        brokerTypes.service,
        { namespace: `atoll-broker-${setName(set)}`, name: `${cluster}.api.${name}` },
        offer,
      ),
    );
  });
  broker.close();
  log('the offers');
  await applyAll(
    owner,
    exports.map(({ cluster, name, consumer }) =>
      exportRequest(cluster, name, {
        namespace: name,
        service: 'api',
        clusters: [cluster],
        consumers: [consumer],
      }),
    ),
  );
  log('the requests');
  const approve = ({ cluster, name }) =>
    admin.act(exportRequestKind, { project: cluster, name }, 'approve', { generation: 1 });
  await inParallel(0, exports.length, n => untilTaken(() => approve(exports[n])));

  const total = exportsAt(size, exportsEach);
  await until(exportGrantKind, total);
  await until(exportedServiceKind, total, []);
  await until(exportRequestKind, total);
  await until(projectNamespaceKind, size * NAMESPACES_EACH);
}

export async function untilInCatalog({ size, catalog, log }) {
  const entities = size * (1 + NAMESPACES_EACH) + exportsAt(size);
  await waitFor(
    'the catalog',
    async () => {
      const answer = await delay(3000).then(() => catalog('by-query?limit=1&filter=kind=resource'));
      return (await answer.json()).totalItems >= entities;
    },
    LONG,
  );
  log(`${entities} entities`);
}
