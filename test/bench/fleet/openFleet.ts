import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { KubeClient } from '@atoll/kube';
import { Replica } from '../../integration/faults/Replica';
import { project } from '../../integration/hub/documents';
import { Lab, startPostgres } from '../../lab';
import { buildPortal } from '../../lab/portal/buildPortal';
import { startSimulated } from './startSimulated';

const NEVER = { hours: 24 };
/** Backstage's own rounds over all entities are not Atoll's load. */
const CONFIG = {
  catalog: { processingInterval: NEVER },
  search: {
    collators: {
      catalog: { schedule: { frequency: NEVER, initialDelay: NEVER, timeout: { hours: 1 } } },
    },
  },
};

/** The real portal on PostgreSQL, with two real clusters and a server of simulated ones. */
export async function openFleet(parent, cleanUp) {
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
  const [global, real] = await Promise.all([
    ...['global', 'east'].map(name => lab.addCluster({ name, nodes: [] })),
    portal.start(),
  ]);
  const { admin } = portal;
  await admin.importCluster({ name: 'global', role: 'global', connection: global.connection });
  await admin.importCluster({ name: 'east', connection: real.connection });
  await admin.applyAll([project('real')]);

  return {
    ...{ dir, lab, postgres, simulated, portal, addReplica, admin, log },
    owner: await portal.client('owner'),
    global: global.connection,
    east: cleanUp.adopt(new KubeClient(real.connection), each => each.close()),
    catalog: path => portal.get(`catalog/entities/${path}`),
  };
}
