import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import mapKeys from 'lodash/mapKeys.js';
import range from 'lodash/range.js';
import { project } from '../integration/hub/documents';
import { postgresAt } from '../integration/hub/TestHub';
import { Lab, startPostgres, waitFor } from '../lab';
import { buildPortal } from '../lab/portal/buildPortal';
import { freePort } from '../lab/network/freePort';
import { Portal } from '../lab/portal/Portal';
import { fillFleet, NAMESPACES_EACH, simulatedName } from './fleet/fillFleet';
import { measureUse } from './fleet/measureUse';
import { startSimulated } from './fleet/startSimulated';

const IDLE_SECONDS = 30;
const LONG = { timeoutMs: 3_600_000 };

const cpuSeconds = async pid =>
  (await readFile(`/proc/${pid}/stat`, 'utf8'))
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + ticks / 100, 0);
const residentMiB = async pid =>
  Math.round(/VmRSS:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

/** The real portal on PostgreSQL, with `size` simulated clusters and two real ones. */
export const benchFleet = size => async parent => {
  await using cleanUp = new AsyncDisposableStack();
  const started = Date.now();
  const log = message =>
    console.error(`${Math.round((Date.now() - started) / 1000)} s: ${message}`);
  const dir = await mkdtemp(join(parent, 'fleet-'));
  const lab = cleanUp.adopt(await Lab.open({ dir: join(dir, 'lab'), mode: 'api-only' }), each =>
    each.close(),
  );
  const postgres = cleanUp.adopt(await startPostgres(join(dir, 'postgres')), each => each.stop());
  const simulated = cleanUp.adopt(await startSimulated(dir), each => each.stop());
  const config = {
    backend: {
      database: {
        ...postgresAt(postgres),
        connection: { ...postgresAt(postgres).connection, directory: null },
      },
    },
    // Backstage's own rounds over all entities are not Atoll's load.
    catalog: { processingInterval: { hours: 24 } },
    search: {
      collators: {
        catalog: {
          schedule: {
            frequency: { hours: 24 },
            initialDelay: { hours: 24 },
            timeout: { hours: 1 },
          },
        },
      },
    },
  };
  await buildPortal(log);
  const portal = cleanUp.adopt(
    new Portal({
      dir: join(dir, 'portal'),
      port: await freePort(),
      agentImage: 'atoll.local/agent:unbuilt',
      config,
    }),
    each => each.stop(),
  );
  const [global, real] = await Promise.all([
    ...['global', 'east'].map(name => lab.addCluster({ name, nodes: [] })),
    portal.start(),
  ]);
  const [admin, owner] = await Promise.all(['admin', 'owner'].map(user => portal.client(user)));
  await admin.importCluster({ name: 'global', role: 'global', connection: global.connection });
  await admin.importCluster({ name: 'east', connection: real.connection });
  await admin.applyAll([project('real')]);
  await fillFleet({ size, admin, owner, simulated, global: global.connection, log });

  const headers = { authorization: `Bearer ${await portal.token('admin')}` };
  const catalog = path => fetch(`${portal.url}/api/catalog/entities/${path}`, { headers });
  const entities = async () =>
    (await (await delay(3000).then(() => catalog('by-query?limit=1&filter=kind=resource'))).json())
      .totalItems;
  await waitFor(
    'the catalog',
    async () => (await entities()) >= size * (1 + NAMESPACES_EACH * 1.2),
    LONG,
  );
  log('the catalog has them');

  const counts = async () => [
    (await simulated.control()).writes,
    (await admin.changes({})).revision,
  ];
  const since = async before => {
    const [writes, changes] = (await counts()).map((count, at) => count - before[at]);
    return `${writes} writes to simulated clusters, ${changes} changes of resources`;
  };
  const beforeRestart = await counts();
  await portal.stop();
  const restarted = Date.now();
  await portal.start();
  const serving = Date.now();
  await waitFor('the watches', async () => (await simulated.control()).watched >= size, LONG);
  const figures = {
    'Restart, until every cluster is watched': `${(Date.now() - restarted) / 1000} s, of which ${(serving - restarted) / 1000} s until the API answers`,
  };
  log('restarted');

  await delay(IDLE_SECONDS * 1000);
  figures['Since before the restart'] = await since(beforeRestart);
  const [beforeIdle, cpu] = [await counts(), await cpuSeconds(portal.pid)];
  await delay(IDLE_SECONDS * 1000);
  figures.Idle = `${Math.round((((await cpuSeconds(portal.pid)) - cpu) * 100) / IDLE_SECONDS)}% of a core, ${await residentMiB(portal.pid)} MiB, ${await since(beforeIdle)}`;
  log(JSON.stringify(figures));

  const east = cleanUp.adopt(new KubeClient(real.connection), each => each.close());
  const use = { size, admin, east, inCatalog: async ref => (await catalog(`by-name/${ref}`)).ok };
  Object.assign(figures, await measureUse(use, 'calm'));
  const hang = range(0, size, 10).map(simulatedName);
  await simulated.control({ hang });
  await waitFor(
    'the hang',
    async () =>
      (await admin.page(clusterKind, { filter: ['ready=no'], limit: 0 })).total >= hang.length,
    LONG,
  );
  return {
    ...figures,
    ...mapKeys(
      await measureUse(use, 'rough'),
      (_, what) => `${what}, with ${hang.length} clusters hanging`,
    ),
  };
};
