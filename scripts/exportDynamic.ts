import { cp, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { loadConfigSchema } from '@backstage/config-loader';
import { readWorkspaces } from './readWorkspaces';
import { runTool } from './runTool';

const PAGES = '@atoll/backstage-plugin-atoll';

const out = resolve(process.argv[2] ?? 'dist/dynamic-plugins');
const backend = join(out, 'atoll-backend');
const packed = join(backend, 'packed');
const writeJson = (path: string, value: unknown) => writeFile(path, JSON.stringify(value, null, 2));

// One plugin holds the hub and all its modules. Their peers, which are Backstage's packages, come from the portal.
await rm(backend, { recursive: true, force: true });
await mkdir(join(backend, 'dist'), { recursive: true });
await runTool('node', '--import=tsx', 'scripts/pack.ts', packed);
const forBackend = (await readWorkspaces(process.cwd())).filter(
  ({ folder, private: isPrivate }) =>
    !isPrivate && !['plugins/atoll', 'packages/agent', 'packages/cli'].includes(folder),
);
const files = await readdir(packed);
const archiveOf = (name: string) =>
  files.find(file => file.replace(/^atoll-(.*)-[\d.]+\.tgz$/, '@atoll/$1') === name);
const manifest = {
  name: '@atoll/backend-features-dynamic',
  version: forBackend[0]?.version,
  main: 'index.js',
  backstage: { role: 'backend-plugin', pluginId: 'atoll' },
  bundleDependencies: true,
};
const manifestWith = (rangeOf: (name: string, version: string) => string) =>
  writeJson(join(backend, 'package.json'), {
    ...manifest,
    dependencies: Object.fromEntries(
      forBackend.map(({ name, version }) => [name, rangeOf(name, version)]),
    ),
  });
await manifestWith(name => `file:packed/${archiveOf(name)}`);
await runTool(
  ...['npm', 'install', `--prefix=${backend}`, '--legacy-peer-deps', '--ignore-scripts'],
  ...['--no-package-lock', '--no-audit', '--no-fund'],
);
await manifestWith((_, version) => version);
await rm(packed, { recursive: true });
await writeFile(
  join(backend, 'index.js'),
  "module.exports = require('@atoll/backend-features');\n",
);

// From this, the portal knows which settings to keep out of its log.
const schema = await loadConfigSchema({
  dependencies: [],
  packagePaths: forBackend.map(({ folder }) => resolve(folder, 'package.json')),
});
await writeJson(join(backend, 'dist/.config-schema.json'), schema.serialize());

// `package bundle` packs the plugin afterwards, which builds it again over the remote.
await runTool('yarn', 'workspace', PAGES, 'build', '--module-federation');
const pages = join(out, 'atoll');
await rm(pages, { recursive: true, force: true });
await cp('plugins/atoll/dist', join(pages, 'dist'), { recursive: true });
await writeJson(join(pages, 'package.json'), {
  name: PAGES,
  version: manifest.version,
  main: 'dist/remoteEntry.js',
  backstage: { role: 'frontend-plugin', pluginId: 'atoll' },
});
console.log(`The dynamic plugins are in ${out}`);
