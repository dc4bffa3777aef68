import { mkdir, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { readWorkspaces } from './readWorkspaces';
import { runTool } from './runTool';

const out = resolve(process.argv[2] ?? 'dist');
await mkdir(out, { recursive: true });

// The packages' type declarations are bundled from what this emits.
await runTool('tsc');
const queue = (await readWorkspaces(process.cwd())).filter(each => !each.private).values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const { name, version } of queue) {
      const archive = join(out, `${name.slice(1).replace('/', '-')}-${version}.tgz`);
      await rm(archive, { force: true });
      await runTool('yarn', 'workspace', name, 'pack', '--out', archive);
    }
  }),
);
console.log(`The packages are in ${out}`);
