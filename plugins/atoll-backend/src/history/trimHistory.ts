import { WorkResult } from '@atoll/kube';
import { Store } from '../store/Store';

const INTERVAL_MS = 3_600_000;

/** Deletes the changes and refusals that are older than the retention. */
export async function trimHistory({ db }: Store, retentionMs: number): Promise<WorkResult> {
  const oldest = new Date(Date.now() - retentionMs).toISOString();
  for (const table of ['history', 'refusals']) await db(table).where('time', '<', oldest).delete();
  return { requeueAfterMs: INTERVAL_MS };
}
