import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import { removeCgroups } from '../nodes/removeCgroups';
import { Supervisor } from '../processes/Supervisor';

/** Removes what a lab that is not running has left on the host. Tells whether it had crashed. */
export async function cleanUpLab(labDir: string): Promise<boolean> {
  const crashed = await new Supervisor(labDir).endLeftovers();
  for await (const nodeDir of glob('clusters/*/nodes/*', { cwd: labDir })) {
    await removeCgroups(join(labDir, nodeDir));
  }
  return crashed;
}
