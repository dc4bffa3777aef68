import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import merge from 'lodash/merge';
import omit from 'lodash/omit';
import { parse } from 'yaml';
import { ROOT } from '../lab';

const BACKEND = `const backend = require('@backstage/backend-defaults').createBackend();
backend.add(import('@backstage/plugin-app-backend'));
backend.add(import('@backstage/plugin-auth-backend'));
backend.add(import('@backstage/plugin-auth-backend-module-guest-provider'));
backend.add(import('@backstage/plugin-catalog-backend'));`;

const RENDER = `import { createRoot } from 'react-dom/client';
const render = element => createRoot(document.getElementById('root')).render(element);`;

const NEW_APP = `import { createApp } from '@backstage/frontend-defaults';
import catalogPlugin from '@backstage/plugin-catalog/alpha';`;

const OLD_APP = `import { createApp } from '@backstage/app-defaults';
import { AppRouter, FlatRoutes } from '@backstage/core-app-api';
import { SignInPage } from '@backstage/core-components';
import { CatalogEntityPage, CatalogIndexPage, EntityLayout, EntitySwitch } from '@backstage/plugin-catalog';
import { Route } from 'react-router-dom';`;

const OLD_ROOT = `const app = createApp({ components: { SignInPage: props => <SignInPage {...props} providers={['guest']} /> } });
const Root = app.createRoot(
  <AppRouter>
    <FlatRoutes>
      <Route path="/catalog" element={<CatalogIndexPage />} />
      <Route path="/catalog/:namespace/:kind/:name" element={<CatalogEntityPage />}>
        <EntityLayout>
          <EntityLayout.Route path="/" title="Overview">{atollCards}</EntityLayout.Route>
          {atollTabs}
        </EntityLayout>
      </Route>
      {atollRoute}
    </FlatRoutes>
  </AppRouter>,
);
render(<Root />);`;

const ENTITIES = [
  ['Group', { name: 'platform' }, { type: 'team', children: [] }],
  ['Group', { name: 'team-shop' }, { type: 'team', children: [] }],
  ['Resource', { name: 'mainframe' }, { type: 'kubernetes-cluster', owner: 'platform' }],
  [
    'Component',
    { namespace: 'retail', name: 'till', annotations: { 'atoll.dev/consumes': 'api.shop-web' } },
    { type: 'service', lifecycle: 'production', owner: 'group:default/team-shop' },
  ],
].map(([kind, metadata, spec]) =>
  JSON.stringify({ apiVersion: 'backstage.io/v1alpha1', kind, metadata, spec }),
);

const readJson = async path => JSON.parse(await readFile(join(ROOT, path), 'utf8'));

/**
 * A Backstage that has the catalog and a guest sign-in, and nothing of Atoll but the `snippets` of
 * code. One bundle holds an app of each frontend system, since a build takes a minute.
 */
export async function writePortal(dir, port, { snippets, mountPath, versions }) {
  const root = await readJson('package.json');
  const ranges = { ...root.devDependencies, '@backstage/app-defaults': '1.7.12' };
  for (const folder of ['packages/app', 'packages/backend', 'test'])
    Object.assign(ranges, (await readJson(`${folder}/package.json`)).dependencies);
  Object.assign(ranges, (await readJson('plugins/atoll/package.json')).devDependencies, versions);
  const depending = (source, ...more) => {
    const names = [...source.matchAll(/['"](@backstage\/[\w-]+)/g)].map(match => match[1]);
    return Object.fromEntries([...names, ...more].map(name => [name, ranges[name]]));
  };
  const index = `import '@backstage/ui/css/styles.css';\nlocalStorage.legacy ? import('./old') : import('./new');`;
  const baseUrl = `http://localhost:${port}`;
  const files = {
    'package.json': {
      name: 'portal',
      private: true,
      packageManager: root.packageManager,
      workspaces: ['packages/*'],
      resolutions: versions
        ? { ...versions, 'better-sqlite3': ranges['better-sqlite3'] }
        : // The old frontend's newest release asks for an older copy.
          {
            ...root.resolutions,
            '@backstage/app-defaults/@backstage/frontend-plugin-api': '^1.0.0',
          },
      devDependencies: depending('', '@backstage/cli'),
    },
    'tsconfig.json': { compilerOptions: { jsx: 'react-jsx' } },
    'packages/backend/package.json': {
      name: 'backend',
      version: '0.0.0',
      dependencies: {
        ...depending(BACKEND + snippets.backend, 'better-sqlite3'),
        app: 'workspace:*',
      },
    },
    'packages/backend/index.js': [BACKEND, snippets.backend, 'backend.start();'].join('\n'),
    'packages/app/package.json': {
      name: 'app',
      version: '0.0.0',
      backstage: { role: 'frontend' },
      dependencies: depending(
        index + NEW_APP + OLD_APP + snippets.app,
        '@backstage/plugin-scaffolder-react',
        'react',
        'react-dom',
        'react-router-dom',
      ),
    },
    'packages/app/public/index.html':
      '<!doctype html><html lang="en"><title>Portal</title><div id="root"></div></html>',
    'packages/app/src/index.tsx': index,
    'packages/app/src/new.tsx': [RENDER, NEW_APP, snippets.app, 'render(app.createRoot());'].join(
      '\n',
    ),
    'packages/app/src/old.tsx': [
      RENDER,
      OLD_APP,
      snippets.legacy.replace('path="/atoll" element', `path="${mountPath}" element`),
      OLD_ROOT,
    ].join('\n'),
    'entities.yaml': ENTITIES.join('\n---\n'),
    'app-config.yaml': versions
      ? merge(omit(parse(snippets.yaml), 'auth.staticClients'), parse(snippets.older))
      : snippets.yaml,
    'app-config.local.yaml': {
      app: {
        title: 'Portal',
        baseUrl,
        extensions: [{ 'page:atoll': { config: { path: mountPath } } }],
      },
      backend: {
        baseUrl,
        listen: { host: '127.0.0.1', port },
        csp: { 'upgrade-insecure-requests': false },
        database: { client: 'better-sqlite3', connection: { directory: join(dir, 'database') } },
      },
      auth: {
        providers: {
          guest: {
            dangerouslyAllowOutsideDevelopment: true,
            ownershipEntityRefs: ['group:default/platform'],
          },
        },
      },
      catalog: {
        rules: [{ allow: ['Component', 'Group', 'Resource'] }],
        locations: [{ type: 'file', target: join(dir, 'entities.yaml') }],
      },
      atoll: { catalog: { namespace: 'fleet' } },
    },
  };
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(
      join(dir, path),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  // The lock file keeps a new release of some dependency from deciding this test.
  for (const file of ['yarn.lock', '.yarnrc.yml']) await cp(join(ROOT, file), join(dir, file));
  return baseUrl;
}
