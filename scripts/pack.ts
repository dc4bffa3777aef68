import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readWorkspaces } from './readWorkspaces';
import { runTool } from './runTool';

const out = resolve(process.argv[2] ?? 'dist');
await mkdir(out, { recursive: true });

// The packages' type declarations are bundled from what this emits.
await runTool('tsc');
for (const { name, version, scripts, private: isPrivate } of await readWorkspaces(process.cwd())) {
  if (isPrivate) continue;
  const archive = join(out, `${name.slice(1).replace('/', '-')}-${version}.tgz`);
  await rm(archive, { force: true });
  if (scripts?.build) await runTool('yarn', 'workspace', name, 'build');
  await runTool('yarn', 'workspace', name, 'pack', '--out', archive);
}
console.log(`The packages are in ${out}`);
