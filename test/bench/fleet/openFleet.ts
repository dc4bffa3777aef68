import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { hashOf, KubeClient } from '@atoll/kube';
import { parse } from 'yaml';
import { Replica } from '../../integration/faults/Replica';
import { project } from '../../integration/hub/documents';
import { Lab, startPostgres } from '../../lab';
import { buildPortal } from '../../lab/portal/buildPortal';
import { startSimulated } from './startSimulated';

const NEVER = { hours: 24 };
/** Backstage's own rounds over all entities are not Atoll's load. */
const CONFIG = {
  // A large fleet takes longer to fill than a token lasts by default.
  auth: { backstageTokenExpiration: NEVER },
  catalog: { processingInterval: NEVER },
  search: {
    collators: {
      catalog: { schedule: { frequency: NEVER, initialDelay: NEVER, timeout: { hours: 1 } } },
    },
  },
};

/** Helm cannot run on a simulated cluster, so it has the record of the broker's release from the start. */
async function simulateGlobal(simulated) {
  const { version } = parse(
    await readFile(
      new URL('../../../packages/charts/atoll-broker/Chart.yaml', import.meta.url),
      'utf8',
    ),
  );
  const labels = {
    ...{ owner: 'helm', name: 'atoll-broker', version: '1', status: 'deployed' },
    ...{ 'atoll.dev/install': 'any', 'atoll.dev/digest': hashOf([version, {}], 32) },
  };
  await simulated.create('global', '/api/v1/namespaces/atoll-system/secrets', {
    metadata: { namespace: 'atoll-system', name: 'sh.helm.release.v1.atoll-broker.v1', labels },
    data: { release: btoa(gzipSync('{}').toString('base64')) },
  });
  return { connection: simulated.connectionOf('global') };
}

/** The real portal on PostgreSQL, with two real clusters and a server of simulated ones. */
export async function openFleet(parent, cleanUp, { simulatesGlobal = false } = {}) {
  const started = Date.now();
  const log = message =>
    console.error(`${Math.round((Date.now() - started) / 1000)} s: ${message}`);
  const dir = await mkdtemp(join(parent, 'fleet-'));
  const lab = cleanUp.adopt(await Lab.open({ dir: join(dir, 'lab'), mode: 'api-only' }), each =>
    each.close(),
  );
  const stopLater = running => cleanUp.adopt(running, each => each.stop());
  const postgres = stopLater(await startPostgres(join(dir, 'postgres')));
  const simulated = stopLater(await startSimulated(dir));
  const addReplica = async config =>
    stopLater(await Replica.on(postgres, dir, { ...CONFIG, ...config }));
  await buildPortal(log);
  const portal = await addReplica();
  const addReal = name => lab.addCluster({ name, nodes: [] });
  const [global, real] = await Promise.all([
    simulatesGlobal ? simulateGlobal(simulated) : addReal('global'),
    addReal('east'),
    portal.start(),
  ]);
  const { admin } = portal;
  await admin.importCluster({ name: 'global', role: 'global', connection: global.connection });
  await admin.importCluster({ name: 'east', connection: real.connection });
  await admin.applyAll([project('real')]);

  return {
    ...{ dir, lab, postgres, simulated, portal, addReplica, admin, log, cleanUp },
    owner: await portal.client('owner'),
    global: global.connection,
    east: cleanUp.adopt(new KubeClient(real.connection), each => each.close()),
    catalog: path => portal.get(`catalog/entities/${path}`),
  };
}
