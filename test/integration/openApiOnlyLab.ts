import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lab } from '../lab';

/** A lab that leaves nothing behind when it is discarded. */
export async function openApiOnlyLab() {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-test-'));
  const lab = await Lab.open({ dir, mode: 'api-only' });
  const discard = async () => {
    await lab.close();
    await rm(dir, { recursive: true, force: true });
  };
  return { lab, discard };
}
