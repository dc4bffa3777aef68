import { rename } from 'node:fs/promises';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build, Plugin } from 'esbuild';

/** Each library stays where its importer has it, since workspaces may differ in their versions. */
const keepLibraries: Plugin = {
  name: 'keep-libraries',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^./]/ }, ({ path, importer }) =>
      path.startsWith('@atoll/') || isBuiltin(path)
        ? undefined
        : { path: createRequire(importer).resolve(path), external: true },
    ),
};

/** Compiles Atoll's code ahead, as a release has it. A loader would double the time to start. */
export async function bundleBackend(root: string): Promise<string> {
  const bundle = join(root, 'packages/backend/dist/backend.cjs');
  // Several portals may start at once.
  const outfile = `${bundle}.${crypto.randomUUID()}`;
  await build({
    entryPoints: [join(root, 'packages/backend/src/index.ts')],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    outfile,
    plugins: [keepLibraries],
  });
  await rename(outfile, bundle);
  return bundle;
}
