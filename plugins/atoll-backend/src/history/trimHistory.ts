import { Store } from '../store/Store';

/** A statement that takes long counts as a silent connection. */
const AT_ONCE = 5_000;

/** Deletes the changes and refusals that are older than the retention. */
export async function trimHistory({ db }: Store, retentionMs: number): Promise<void> {
  const oldest = new Date(Date.now() - retentionMs).toISOString();
  for (const [table, key] of Object.entries({ history: 'revision', refusals: 'id' })) {
    const some = db(table).where('time', '<', oldest).limit(AT_ONCE).select(key);
    while ((await db(table).whereIn(key, some).delete()) === AT_ONCE);
  }
}
