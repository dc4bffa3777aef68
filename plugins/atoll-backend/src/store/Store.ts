import { EventEmitter } from 'node:events';
import { HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { DatabaseService, resolvePackagePath } from '@backstage/backend-plugin-api';
import { RevisionRow } from './rows';
import { StoreReader } from './StoreReader';
import { StoreTransaction } from './StoreTransaction';

const MIGRATIONS = resolvePackagePath('@atoll/backstage-plugin-atoll-backend', 'migrations');

/** What people asked for, in the Backstage database. */
export class Store extends StoreReader {
  /** Tells of this replica's own writes only. */
  readonly events = new EventEmitter<{ commit: [HistoryEntry[]] }>().setMaxListeners(0);

  static async open(database: DatabaseService): Promise<Store> {
    const db = await database.getClient();
    if (!database.migrations?.skip) await db.migrate.latest({ directory: MIGRATIONS });
    return new Store(db);
  }

  /**
   * Runs `work` while no other write can, on any replica. It must use only the transaction that
   * it is given: SQLite has one connection, which the transaction holds.
   */
  async write<T>(
    work: (transaction: StoreTransaction) => Promise<T>,
    { dryRun = false } = {},
  ): Promise<T> {
    const db = await this.db.transaction();
    try {
      const locked = await db<RevisionRow>('revision').forUpdate().first('value');
      const transaction = new StoreTransaction(db, Number(locked?.value));
      const result = await work(transaction);
      await (dryRun ? db.rollback() : db.commit());
      // Knex reports a failed commit only here.
      await db.executionPromise;
      if (transaction.changed && !dryRun) this.events.emit('commit', transaction.entries);
      return result;
    } finally {
      if (!db.isCompleted()) await db.rollback();
    }
  }
}
