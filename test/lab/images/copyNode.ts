import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { run } from '../processes/run';

/** Copies the running Node, with the libraries of its own prefix, to a new prefix. */
export async function copyNode(target: string): Promise<void> {
  const prefix = dirname(dirname(process.execPath));
  const linked = await run(['ldd', process.execPath]);
  const libraries = [...linked.matchAll(/=> (.+) \(0x/g)]
    .map(([, path = '']) => path)
    .filter(path => path.startsWith(`${prefix}/`));
  await cp(process.execPath, join(target, 'bin', 'node'));
  for (const library of libraries) {
    await cp(library, join(target, 'lib', basename(library)), { dereference: true });
  }
}
