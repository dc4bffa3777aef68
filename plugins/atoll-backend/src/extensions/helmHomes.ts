import { mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PREFIX = 'atoll-helm-';

/** Gives `work` a private folder with these files, which is also Helm's home. */
export async function inHome<T>(
  files: Record<string, string | Buffer | undefined>,
  work: (home: string) => Promise<T>,
): Promise<T> {
  const home = await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`));
  try {
    for (const [name, content] of Object.entries(files)) {
      if (content) await writeFile(join(home, name), content, { mode: 0o600 });
    }
    return await work(home);
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes the homes of hubs that were killed, which may contain a cluster's token. In a container, this process has the same ID as those. */
export async function sweepHomes(dir = tmpdir()): Promise<void> {
  for (const name of await readdir(dir)) {
    const pid = Number(new RegExp(`^${PREFIX}(\\d+)-`).exec(name)?.[1]);
    const home = join(dir, name);
    const found = pid ? await stat(home).catch(() => undefined) : undefined;
    if (!found || found.uid !== (process.getuid?.() ?? found.uid)) continue;
    const isLeft = pid === process.pid ? found.mtimeMs < performance.timeOrigin : !isRunning(pid);
    if (isLeft) await rm(home, { recursive: true, force: true });
  }
}
