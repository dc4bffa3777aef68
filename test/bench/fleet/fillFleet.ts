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
const PORTS = [{ protocol: 'TCP', port: 80 }];

export const simulatedName = n => `sim-${n}`;

/**
 * Gives each simulated cluster a project with 20 namespaces. A fifth of them are in sets of ten, and
 * export a Service from each namespace to a neighbour. This stands in for their agents.
 */
export async function fillFleet({ size, admin, owner, simulated, global, catalog, log }) {
  const until = (kind, total, filter = ['ready=yes']) =>
    waitFor(
      `${total} ${kind.plural}`,
      async () => (await admin.page(kind, { filter, limit: 0 })).total >= total,
      { timeoutMs: 3_600_000 },
    ).then(() => log(`${total} ${kind.plural}`));
  const applyAll = async (hub, documents) => {
    for (const some of chunk(documents, 250)) await hub.applyAll(some);
  };
  const names = range(size).map(simulatedName);
  await inParallel(0, size, n =>
    admin.importCluster({ name: names[n], connection: simulated.connectionOf(names[n]) }),
  );
  await until(clusterKind, size);

  const sets = chunk(names.slice(0, size / 5), SET_SIZE);
  const spec = { role: 'third-party', mesh: { managedElsewhere: true } };
  await applyAll(admin, [
    ...sets.flat().map(name => ({
      apiVersion: 'atoll.dev/v1alpha1',
      kind: 'Cluster',
      metadata: { name },
      spec,
    })),
    ...sets.map((clusters, n) => clusterSet(`set-${n}`, { clusters, cable: 'none' })),
    ...names.map(name =>
      project(name, {
        members: [],
        clusters: [{ name, quota: { pods: 1000 }, namespaceDefault: { pods: 10 } }],
      }),
    ),
  ]);
  const namespacesOf = name => range(NAMESPACES_EACH).map(n => `${name}-ns-${n}`);
  await applyAll(
    admin,
    names.flatMap(name => namespacesOf(name).map(each => namespace(name, each, [{ name }]))),
  );
  await until(projectNamespaceKind, size * NAMESPACES_EACH);
  await waitFor(
    'the brokers',
    async () => (await admin.list(clusterSetKind)).every(each => each.status.brokerEpoch),
    { timeoutMs: 600_000 },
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
    { timeoutMs: 3_600_000 },
  );
  log(`${entities} entities`);
}
