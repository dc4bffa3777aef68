import { setTimeout as delay } from 'node:timers/promises';
import {
  clusterKind,
  clusterSetKind,
  exportedServiceKind,
  exportGrantKind,
  exportRequestKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, toRecord } from '@atoll/broker';
import { KubeClient } from '@atoll/kube';
import chunk from 'lodash/chunk.js';
import range from 'lodash/range.js';
import { clusterSet, exportRequest, namespace, project } from '../../integration/hub/documents';
import { waitFor } from '../../lab';
import { inParallel } from '../inParallel';

export const NAMESPACES_EACH = 20;
const SET_SIZE = 10;
const LONG = { timeoutMs: 1_200_000 };
const PORTS = [{ protocol: 'TCP', port: 80 }];

export const simulatedName = n => `sim-${n}`;

const namespacesOf = name => range(NAMESPACES_EACH).map(n => `${name}-ns-${n}`);

async function untilThereAre({ admin, log }, total, kind, filter = ['ready=yes']) {
  const count = async () =>
    (await delay(1000).then(() => admin.page(kind, { filter, limit: 0 }))).total;
  await waitFor(`${total} ${kind.plural}`, async () => (await count()) >= total, LONG);
  log(`${total} ${kind.plural}`);
}

function applyAll(hub, documents) {
  const batches = chunk(documents, 100);
  return inParallel(0, batches.length, n => hub.applyAll(batches[n]));
}

/** Imports the simulated clusters with these numbers, and gives each a project with 20 namespaces. */
export async function addClusters(fleet, from, to) {
  const { admin, simulated } = fleet;
  await inParallel(from, to, n => {
    const name = simulatedName(n);
    return admin.importCluster({ name, connection: simulated.connectionOf(name) });
  });
  await untilThereAre(fleet, to, clusterKind);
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

/**
 * A fifth of the clusters are in sets of ten, and export a Service from each namespace to a
 * neighbour. This stands in for their agents.
 */
export async function fillFleet(fleet) {
  const { size, admin, owner, simulated, global, catalog, log } = fleet;
  const until = (kind, total, filter) => untilThereAre(fleet, total, kind, filter);
  await addClusters(fleet, 0, size);

  const sets = chunk(range(size / 5).map(simulatedName), SET_SIZE);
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
    sets.map((clusters, n) => clusterSet(`set-${n}`, { clusters, cable: 'none' })),
  );
  await waitFor(
    'the brokers',
    async () => (await admin.list(clusterSetKind)).every(each => each.status.brokerEpoch),
    LONG,
  );

  const exports = sets.flatMap((members, set) =>
    members.flatMap((cluster, n) =>
      namespacesOf(cluster).map(name => ({
        set,
        cluster,
        name,
        consumer: members[(n + 1) % members.length],
      })),
    ),
  );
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
  const broker = new KubeClient(global);
  await inParallel(0, exports.length, async n => {
    const { set, cluster, name } = exports[n];
    await simulated.create(cluster, `/api/v1/namespaces/${name}/services`, {
      metadata: { namespace: name, name: 'api' },
      spec: { selector: { app: 'api' }, ports: PORTS },
    });
    await admin.act(exportRequestKind, { project: cluster, name }, 'approve', { generation: 1 });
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
        { namespace: `atoll-broker-set-${set}`, name: `${cluster}.api.${name}` },
        offer,
      ),
    );
  });
  broker.close();
  await until(exportGrantKind, exports.length);
  await until(exportedServiceKind, exports.length, []);
  await until(exportRequestKind, exports.length);
  await until(projectNamespaceKind, size * NAMESPACES_EACH);
  const entities = size * (1 + NAMESPACES_EACH) + exports.length;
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
