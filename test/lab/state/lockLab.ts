import { mkdir, realpath } from 'node:fs/promises';
import { tryLock } from '../processes/tryLock';

/** Makes the lab's directory and keeps other labs out of it until the result is called. */
export async function lockLab(labDir: string): Promise<() => void> {
  await mkdir(labDir, { recursive: true, mode: 0o700 });
  const unlock = await tryLock(await realpath(labDir));
  if (!unlock) throw new Error(`A lab is already running in ${labDir}. Stop it first.`);
  return unlock;
}
