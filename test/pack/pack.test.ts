import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort, ROOT, waitFor } from '../lab';
import { clusterSet } from '../integration/hub/documents';
import { ENCRYPTION_KEY, sqliteIn } from '../integration/hub/TestHub';
import { openApiOnlyLab } from '../integration/openApiOnlyLab';

const TOKEN = 'a-token-that-only-this-test-uses';
let lab, discard, app;

beforeAll(async () => {
  ({ lab, discard } = await openApiOnlyLab());
  const archives = join(lab.dir, 'archives');
  app = join(lab.dir, 'app');
  await execa('node', ['--import=tsx', 'scripts/pack.ts', archives], { cwd: ROOT });

  const packed = Object.fromEntries(
    (await readdir(archives)).map(file => [
      file.replace(/^atoll-(.*)-[\d.]+\.tgz$/, '@atoll/$1'),
      `file:${join(archives, file)}`,
    ]),
  );
  const readJson = async path => JSON.parse(await readFile(join(ROOT, path), 'utf8'));
  const { packageManager, resolutions } = await readJson('package.json');
  const ranges = (await readJson('packages/backend/package.json')).dependencies;
  const dependencies = { ...packed, '@atoll/backstage-plugin-atoll': undefined };
  for (const name of ['@backstage/backend-defaults', 'better-sqlite3']) {
    dependencies[name] = ranges[name];
  }
  await mkdir(app);
  await writeFile(
    join(app, 'package.json'),
    JSON.stringify({
      name: 'portal',
      packageManager,
      dependencies,
      resolutions: { ...resolutions, ...packed },
    }),
  );
  // The lock file keeps a new release of some dependency from deciding this test.
  for (const file of ['yarn.lock', '.yarnrc.yml']) await cp(join(ROOT, file), join(app, file));
  await cp(join(import.meta.dirname, 'backend.cjs'), join(app, 'backend.cjs'));
  await execa('yarn', ['install', '--no-immutable'], { cwd: app });
});
afterAll(() => discard?.());

test('the packed backend migrates its database and installs its chart', async () => {
  const global = await lab.addCluster({ name: 'global', nodes: [] });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = {
    backend: {
      baseUrl: url,
      listen: { host: '127.0.0.1', port },
      database: sqliteIn(join(app, 'database')),
      auth: { externalAccess: [{ type: 'static', options: { token: TOKEN, subject: 'ci' } }] },
    },
    atoll: {
      encryptionKeys: [ENCRYPTION_KEY],
      access: { admins: ['service:ci'] },
      agentImage: 'atoll.local/agent:unbuilt',
    },
  };
  await writeFile(join(app, 'app-config.yaml'), JSON.stringify(config));
  const backend = execa('node', ['backend.cjs'], { cwd: app, reject: false, all: true });
  onTestFinished(async () => {
    backend.kill();
    await backend;
  });

  const atollctl = (args, input = '') =>
    execa('node_modules/.bin/atollctl', args, {
      cwd: app,
      input,
      env: { ATOLL_URL: url, ATOLL_TOKEN: TOKEN },
    });
  const crash = backend.then(({ all }) => Promise.reject(new Error(all)));
  await Promise.race([waitFor('the hub', () => atollctl(['get', 'projects'])), crash]);
  await atollctl(['import', 'global', '--global', '--kubeconfig', global.kubeconfigPath, '--wait']);
  await atollctl(['apply', '-f-', '--wait'], JSON.stringify(clusterSet('one', { clusters: [] })));
  expect(await global.kubectl(['get', 'crds', '-oname'])).toContain('exportgrants.atoll.dev');
});

test('the packages hold their templates, config schemas and the agent', async () => {
  const filesOf = name => readdir(join(app, 'node_modules/@atoll', name), { recursive: true });
  expect(await filesOf('backstage-plugin-scaffolder-backend-module-atoll')).toContain(
    'templates/new-namespace.yaml',
  );
  expect(await filesOf('backstage-plugin-atoll-backend')).toContainEqual(
    expect.stringMatching(/^config\.(d\.ts|schema\.json)$/),
  );
  expect(await filesOf('agent')).toEqual(
    expect.arrayContaining(['Dockerfile', 'dist/atoll-agent.cjs']),
  );
});
