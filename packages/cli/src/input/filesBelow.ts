import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

/**
 * The files in and below a folder, sorted, through symbolic links and without hidden ones.
 * It throws where a glob would skip, since pruning takes a file that is not listed for one that has gone.
 */
export async function filesBelow(folder: string): Promise<string[]> {
  const files = [];
  for (const name of (await readdir(folder)).filter(each => !each.startsWith('.'))) {
    const path = join(folder, name);
    files.push(...((await stat(path)).isDirectory() ? await filesBelow(path) : [path]));
  }
  return files.sort();
}
