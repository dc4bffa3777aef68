import { knex, Knex } from 'knex';
import { sqliteFileOf } from './checkDatabase';

/**
 * Keeps other processes from running on the same SQLite file, until the function that it returns is
 * called or this process ends. The lock is on a second file, so that tools can still read the first.
 */
export async function lockSqlite(db: Knex): Promise<() => Promise<void>> {
  const file = await sqliteFileOf(db);
  const lock = knex({
    client: (db.client as Knex.Client).config.client,
    connection: { filename: `${file}-lock` },
    useNullAsDefault: true,
  });
  try {
    // Knex keeps its one connection open, and the driver waits a few seconds for a portal that is stopping.
    await lock.raw('begin exclusive');
  } catch (error) {
    await lock.destroy();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new Error(
      `Another portal is running on ${file}, and SQLite allows one replica. Stop that portal first, or use PostgreSQL`,
      { cause: error },
    );
  }
  return () => lock.destroy();
}
