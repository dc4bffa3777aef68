import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { packagePath } from '@atoll/backstage-plugin-atoll-node';
import { DatabaseService, RootLifecycleService } from '@backstage/backend-plugin-api';
import { batched } from './batched';
import { checkDatabase, driverOf } from './checkDatabase';
import { DatabaseOutageError, DatabaseWatch, SILENCE_MS } from './DatabaseWatch';
import { lockSqlite } from './lockSqlite';
import { ResourceCache } from './ResourceCache';
import { RevisionRow } from './rows';
import { StoreReader } from './StoreReader';
import { StoreTransaction } from './StoreTransaction';
import { wasCommitted } from './wasCommitted';

const MIGRATIONS = packagePath('@atoll/backstage-plugin-atoll-backend', 'migrations');
/** How soon another replica's write is noticed. */
const POLL_MS = 100;
/** A replica that hangs in a write loses the lock after this long, unless another evicts it sooner. */
const STALL_LIMIT = '8s';
/** A write that has waited this long for its turn is not begun, since its caller may have left. */
const QUEUE_LIMIT_MS = 2 * SILENCE_MS;

/** What people asked for, in the Backstage database. */
export class Store extends StoreReader {
  /** Tells of this replica's own writes only. */
  readonly events = new EventEmitter<{ commit: [HistoryEntry[]] }>().setMaxListeners(0);
  /** Names this replica's sessions while they hold the lock. */
  readonly writer = randomUUID();
  readonly watch = new DatabaseWatch(this.db);
  #lastWrite: Promise<unknown> = Promise.resolve();
  readonly #catchUp = batched<void>(() => this.cache.catchUp(this.db));

  /** Like `write`, but it may share its transaction with others, and then fails with them. */
  readonly writeSoon = batched<(transaction: StoreTransaction) => Promise<void>>(works =>
    this.write(async transaction => {
      for (const work of works) await work(transaction);
    }),
  );

  static async open(database: DatabaseService, lifecycle: RootLifecycleService): Promise<Store> {
    const db = await database.getClient();
    await checkDatabase(db);
    if (driverOf(db).dialect === 'sqlite3') lifecycle.addShutdownHook(await lockSqlite(db));
    if (!database.migrations?.skip) await db.migrate.latest({ directory: MIGRATIONS });
    const cache = new ResourceCache();
    await cache.catchUp(db);
    return new Store(db, cache);
  }

  /** Whether other replicas may be using the database. */
  get isShared(): boolean {
    return driverOf(this.db).dialect === 'postgresql';
  }

  /**
   * Afterwards, reads show all that any replica has acknowledged.
   * @param seen The database's revision, where a query of the caller's has just read it.
   */
  async catchUp(seen?: { revision: RevisionRow['value'] }): Promise<void> {
    if (this.isShared && Number(seen?.revision) !== this.cache.revision) await this.#catchUp();
  }

  /** Rolls back what another replica, which hangs, is writing, so that it holds the lock no longer. */
  async endWriteOf(writer: string): Promise<void> {
    if (!this.isShared || !writer || writer === this.writer) return;
    await this.db.raw(
      'select pg_terminate_backend(pid) from pg_stat_activity where application_name = ?',
      writer,
    );
  }

  /** Keeps reads close to other replicas' writes. While the database is away, they stay as they are. */
  async follow(signal: AbortSignal): Promise<void> {
    while (this.isShared && !signal.aborted) {
      await this.catchUp().catch(() => {});
      await delay(POLL_MS, undefined, { signal }).catch(() => {});
    }
  }

  /**
   * Runs `work` while no other write can, on any replica. It must use only the transaction that
   * it is given: SQLite has one connection, which the transaction holds.
   */
  write<T>(
    work: (transaction: StoreTransaction) => Promise<T>,
    { dryRun = false } = {},
  ): Promise<T> {
    // Waiting for the lock in the database, writes would take every connection away from reads.
    const askedAt = Date.now();
    const done = this.#lastWrite.then(() => {
      if (Date.now() - askedAt < QUEUE_LIMIT_MS) return this.#write(work, dryRun);
      throw new DatabaseOutageError("Atoll's database is too slow. Nothing was changed");
    });
    this.#lastWrite = done.catch(() => {});
    return done;
  }

  async #write<T>(
    work: (transaction: StoreTransaction) => Promise<T>,
    dryRun: boolean,
  ): Promise<T> {
    const db = await this.db.transaction();
    try {
      // Knex reports a failed begin, or commit, only there.
      if (db.isCompleted()) await db.executionPromise;
      const lock = db<RevisionRow>('revision').forUpdate().first('value');
      if (this.isShared)
        lock.column(
          db.raw("set_config('idle_in_transaction_session_timeout', ?, true)", STALL_LIMIT),
          db.raw("set_config('application_name', ?, true)", this.writer),
          db.raw('pg_current_xact_id()::text as xid'),
        );
      const { value, xid } = (await lock) as Pick<RevisionRow, 'value'> & { xid?: string };
      const since = Number(value);
      await this.cache.catchUp(db, since);
      const transaction = new StoreTransaction(db, this.cache, since);
      const result = await work(transaction);
      await transaction.flush();
      const { revision, changes, entries } = transaction;
      const isKept = !dryRun && revision > since;
      if (isKept) await db<RevisionRow>('revision').update({ value: revision });
      await (dryRun ? db.rollback() : db.commit());
      await db.executionPromise.catch(async (error: unknown) => {
        if (!dryRun && !(xid && (await wasCommitted(this.db, xid)))) throw error;
      });
      if (isKept) {
        this.cache.advance(since, revision, changes.values());
        this.events.emit('commit', entries);
      }
      return result;
    } finally {
      if (!db.isCompleted()) await db.rollback();
    }
  }
}
