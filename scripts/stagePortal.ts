import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { runTool } from './runTool';

// Makes the context of the portal's Dockerfile: the backend on the packed packages, and the pages.
const out = resolve('dist/portal');
const app = join(out, 'app');
const readManifest = async (folder: string) =>
  JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as Record<
    'dependencies' | 'resolutions',
    Record<string, string>
  > & { packageManager: string };

await rm(out, { recursive: true, force: true });
await runTool('node', '--import=tsx', 'scripts/pack.ts', join(app, 'packed'));
await runTool('yarn', 'workspace', '@atoll/app', 'build');
await runTool(
  ...['esbuild', 'packages/backend/src/index.ts', '--bundle', '--packages=external'],
  ...['--platform=node', `--outfile=${join(app, 'backend.cjs')}`, '--log-level=warning'],
);

const pages = join(app, 'packed/pages');
await mkdir(pages);
await cp('packages/app/dist', join(pages, 'dist'), {
  recursive: true,
  filter: path => !path.endsWith('.map'),
});
await writeFile(join(pages, 'package.json'), JSON.stringify({ name: '@atoll/app' }));

const packed = Object.fromEntries(
  (await readdir(join(app, 'packed'))).map(file => [
    file === 'pages' ? '@atoll/app' : file.replace(/^atoll-(.*)-[\d.]+\.tgz$/, '@atoll/$1'),
    `file:./packed/${file}`,
  ]),
);
const { packageManager, resolutions } = await readManifest('.');
const dependencies = Object.fromEntries(
  Object.entries((await readManifest('packages/backend')).dependencies).map(([name, range]) => [
    name,
    packed[name] ?? range,
  ]),
);
const manifest = {
  name: 'atoll-portal',
  packageManager,
  dependencies,
  resolutions: { ...resolutions, ...packed },
};
await writeFile(join(app, 'package.json'), JSON.stringify(manifest));
for (const file of ['yarn.lock', '.yarnrc.yml', 'app-config.yaml']) await cp(file, join(app, file));
await runTool('yarn', '--cwd', app, 'install', '--no-immutable', '--mode=skip-build');
for (const leftover of ['packed', '.yarn'])
  await rm(join(app, leftover), { recursive: true, force: true });

await cp('packages/backend/Dockerfile', join(out, 'Dockerfile'));
console.log('Now run: docker build --tag atoll-portal dist/portal');
