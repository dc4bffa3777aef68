import { glob, mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/** The text of each file, by its path under the archive's one folder. The system's `tar` unpacks it. */
export async function readArchive(path: string): Promise<Record<string, string>> {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-archive-'));
  try {
    await execa('tar', ['-xzf', path, '-C', dir, '--strip-components=1']);
    const files = {};
    for await (const name of glob('**/*', { cwd: dir })) {
      const file = join(dir, name);
      if ((await stat(file)).isFile()) files[name] = await readFile(file, 'utf8');
    }
    return files;
  } finally {
    await rm(dir, { recursive: true });
  }
}

/** The names of the files that hold this text, plainly or in base64. */
export const filesWith = (files: Record<string, string>, text: string) =>
  Object.keys(files).filter(name => [text, btoa(text)].some(each => files[name].includes(each)));
