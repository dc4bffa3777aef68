import { join } from 'node:path';
import { clusterKind, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { DEFAULT_CLUSTERS, untilReady } from '../../lab';
import { openApiOnlyLab } from '../openApiOnlyLab';
import { sqliteIn, TestHub } from './TestHub';

/** A hub on SQLite, with real API servers. Those in `imported` are its clusters already. */
export async function openPlatform(imported, { spare = [], ...hubOptions } = {}) {
  const { lab, discard } = await openApiOnlyLab();
  const hub = new TestHub({ database: sqliteIn(join(lab.dir, 'database')), ...hubOptions });
  const close = () => hub.stop().finally(discard);
  try {
    const specs = DEFAULT_CLUSTERS.filter(({ name }) => [...imported, ...spare].includes(name));
    await Promise.all([hub.start(), ...specs.map(spec => lab.addCluster({ ...spec, nodes: [] }))]);
    for (const name of imported) {
      const role = name === 'global' ? 'global' : undefined;
      await hub.as('admin').importCluster({ name, role, connection: lab.cluster(name).connection });
      await untilReady(hub.as('admin'), clusterKind, { name });
    }
  } catch (error) {
    await close();
    throw error;
  }

  return {
    lab,
    hub,
    close,
    /** An object on a cluster, or nothing if it is not there. */
    async read(cluster, ...args) {
      const json = await lab
        .cluster(cluster)
        .kubectl(['get', ...args, '--ignore-not-found', '-ojson']);
      return json ? JSON.parse(json) : undefined;
    },
    /** Someone makes a namespace after the hub has looked for one, and before it makes its own. */
    async takeNameFirst(cluster, document) {
      const paused = { 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' };
      await hub
        .as('admin')
        .applyAll([{ ...document, metadata: { ...document.metadata, annotations: paused } }]);
      await lab.cluster(cluster).kubectl(['create', 'namespace', document.metadata.name]);
      return hub.as('admin').applyAll([document]);
    },
    readiness: async (kind, name) => readyCondition(await hub.as('admin').get(kind, name)),
    exists: (kind, name) =>
      hub
        .as('admin')
        .get(kind, name)
        .then(Boolean, error => (error.status === 404 ? false : Promise.reject(error))),
  };
}
