import { mkdir } from 'node:fs/promises';
import { execa } from 'execa';
import { ROOT } from './portal/buildPortal';

const RELEASE = '1f7fcb85f36fd163f40be4dfd65e92a1f3e9fa90';

/** Writes the source of 0.1.0, out of the repository's history. */
export async function unpackRelease(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  await execa('git', ['archive', RELEASE], { cwd: ROOT, encoding: 'buffer' }).pipe('tar', [
    '-x',
    '-C',
    dir,
  ]);
}
