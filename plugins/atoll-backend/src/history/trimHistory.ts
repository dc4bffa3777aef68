import { WorkResult } from '@atoll/kube';
import { Store } from '../store/Store';

const INTERVAL_MS = 3_600_000;
/** A statement that takes long counts as a silent connection. */
const AT_ONCE = 5_000;

/** Deletes the changes and refusals that are older than the retention. */
export async function trimHistory({ db }: Store, retentionMs: number): Promise<WorkResult> {
  const oldest = new Date(Date.now() - retentionMs).toISOString();
  for (const [table, key] of Object.entries({ history: 'revision', refusals: 'id' })) {
    const some = db(table).where('time', '<', oldest).limit(AT_ONCE).select(key);
    while ((await db(table).whereIn(key, some).delete()) === AT_ONCE);
  }
  return { requeueAfterMs: INTERVAL_MS };
}
