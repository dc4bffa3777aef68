import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { sqliteIn } from '../../integration/hub/TestHub';
import { freePort, ROOT } from '../../lab';
import { Daemon, DIES_WITH_PARENT } from '../../lab/processes/Daemon';

const PACKAGE = '@terasky/backstage-plugin-kubernetes-ingestor';

/** It stays out of the repository's own dependencies. */
export async function installIngestor(dir) {
  const flags = ['--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund'];
  await execa('npm', ['install', `--prefix=${dir}`, ...flags, `${PACKAGE}@4.0.0`]);
  return join(dir, 'node_modules', PACKAGE);
}

/** It signs in to each cluster as the ServiceAccount `name`. Without `frequency`, it has its defaults. */
export async function startIngestor({ installed, dir, name, clusters, frequency }) {
  const [port, token] = [await freePort(), randomUUID()];
  const baseUrl = `http://127.0.0.1:${port}`;
  const locate = async cluster => {
    const create = (...args) => cluster.kubectl(['create', ...args]);
    await create('serviceaccount', name);
    await create(
      ...['clusterrolebinding', name, '--clusterrole=cluster-admin'],
      `--serviceaccount=default:${name}`,
    );
    return {
      name: cluster.name,
      url: cluster.server,
      caData: btoa(cluster.connection.ca),
      authProvider: 'serviceAccount',
      serviceAccountToken: (await create('token', name)).trim(),
    };
  };
  const config = {
    backend: {
      baseUrl,
      listen: { host: '127.0.0.1', port },
      database: sqliteIn(join(dir, name)),
      auth: { externalAccess: [{ type: 'static', options: { token, subject: 'bench' } }] },
    },
    kubernetes: {
      serviceLocatorMethod: { type: 'multiTenant' },
      clusterLocatorMethods: [
        { type: 'config', clusters: await Promise.all(clusters.map(locate)) },
      ],
    },
    kubernetesIngestor: { components: { taskRunner: { frequency } } },
  };
  const path = join(dir, `${name}.yaml`);
  await writeFile(path, JSON.stringify(config), { mode: 0o600 });
  const daemon = new Daemon({
    command: [
      ...[...DIES_WITH_PARENT, process.execPath, `--import=${import.meta.resolve('tsx')}`],
      ...[join(import.meta.dirname, 'serveIngestor.ts'), installed, '--config', path],
    ],
    cwd: join(ROOT, 'packages/backend'),
    logPath: join(dir, `${name}.log`),
  });
  const headers = { authorization: `Bearer ${token}` };
  const has = async ref =>
    (await fetch(`${baseUrl}/api/catalog/entities/by-name/${ref}`, { headers })).ok;
  return { daemon, has };
}
