import { glob, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

type Dependencies = Record<string, string>;

export interface Workspace {
  /** Relative to the root, such as `plugins/atoll-node`. */
  folder: string;
  name: string;
  version: string;
  private?: boolean;
  types?: string;
  exports?: Record<string, string>;
  scripts?: { build?: string };
  dependencies?: Dependencies;
  peerDependencies?: Dependencies;
  devDependencies?: Dependencies;
}

export async function readWorkspaces(root: string): Promise<Workspace[]> {
  const files = await Array.fromAsync(glob('{packages,plugins}/*/package.json', { cwd: root }));
  return Promise.all(
    files.sort().map(async file => ({
      ...(JSON.parse(await readFile(join(root, file), 'utf8')) as Workspace),
      folder: dirname(file),
    })),
  );
}
