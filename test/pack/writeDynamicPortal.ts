import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import merge from 'lodash/merge';
import { writePortal } from './writePortal';

const BACKEND = `backend.add(require('@backstage/backend-dynamic-feature-service').dynamicPluginsFeatureLoader);
backend.add(import('@backstage/plugin-catalog-backend-module-scaffolder-entity-model'));`;

/** A stand-in for Backstage's loader of frontend plugins, which also goes through module federation. */
const APP = `import { createFrontendFeatureLoader } from '@backstage/frontend-plugin-api';
import { loadModuleFederationHostShared } from '@backstage/module-federation-common';
import { createInstance } from '@module-federation/runtime';

async function loader() {
  const served = await (await fetch('/.backstage/dynamic-features/remotes')).json();
  const remotes = served.map(each => each.remoteInfo);
  const host = createInstance({ name: 'app', remotes, shared: await loadModuleFederationHostShared() });
  return Promise.all(remotes.map(async ({ name }) => (await host.loadRemote(name)).default));
}
const app = createApp({ features: [catalogPlugin, createFrontendFeatureLoader({ loader })] });`;

const LOADER = '@backstage/backend-dynamic-feature-service';

/** A portal with none of Atoll's packages, which loads what is in its folder `dynamic-plugins`. */
export async function writeDynamicPortal(dir, port, yaml) {
  const snippets = { backend: BACKEND, app: APP, legacy: '', yaml };
  const url = await writePortal(dir, port, { snippets, mountPath: '/atoll' });
  const additions = {
    // The loader's newest release is older than the rest.
    'package.json': {
      resolutions: {
        '@backstage/backend-defaults': '^0.19.0',
        '@backstage/plugin-events-node': '^0.5.0',
        '@backstage/plugin-scaffolder-node': '^1.0.0',
      },
    },
    'packages/backend/package.json': { dependencies: { [LOADER]: '0.8.7' } },
    'packages/app/package.json': {
      dependencies: {
        '@backstage/module-federation-common': '^0.1.7',
        '@module-federation/runtime': '^2.9.7',
      },
    },
    'app-config.local.yaml': { dynamicPlugins: { rootDirectory: 'dynamic-plugins' } },
  };
  for (const [file, more] of Object.entries(additions)) {
    const path = join(dir, file);
    await writeFile(path, JSON.stringify(merge(JSON.parse(await readFile(path, 'utf8')), more)));
  }
  await writeFile(
    join(dir, 'packages/app/src/index.tsx'),
    "import '@backstage/ui/css/styles.css';\nimport './new';",
  );
  return url;
}
