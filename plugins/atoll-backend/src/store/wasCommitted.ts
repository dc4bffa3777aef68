import { setTimeout as delay } from 'node:timers/promises';
import { Knex } from 'knex';
import { DatabaseOutageError } from './DatabaseWatch';

const PATIENCE_MS = 30_000;

/** A commit that got no answer may have arrived all the same, or be on its way. Only the server knows. */
export async function wasCommitted(db: Knex, transactionId: string): Promise<boolean> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(250)) {
    const status = await db
      .raw<{ rows: { status: string }[] }>(
        'select pg_xact_status(?::xid8) as status',
        transactionId,
      )
      .then(
        ({ rows }) => rows[0]?.status,
        // After a crash, the server may never have heard of it.
        (error: { code?: string }) => (error.code === '22023' ? 'aborted' : undefined),
      );
    if (status === 'committed' || status === 'aborted') return status === 'committed';
  }
  throw new DatabaseOutageError(
    "Atoll's database stopped answering while it stored this, so it is not known whether it did. Look again when it is back",
  );
}
