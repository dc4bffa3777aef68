import { Socket } from 'node:net';
import { messageOf } from '@atoll/kube';
import { ServiceUnavailableError } from '@backstage/errors';
import { Knex } from 'knex';

export const SILENCE_MS = 10_000;

/**
 * The hub's own trouble. It says nothing of a cluster or a resource.
 * Backstage would answer with a bare 500 if this class were named `DatabaseError`.
 */
export class DatabaseOutageError extends ServiceUnavailableError {}

interface Pooled {
  /** Missing with SQLite. */
  connection?: { stream: Socket };
}

interface Pool {
  createTimeoutMillis: number;
  acquireTimeoutMillis: number;
  on(event: 'acquireSuccess', listener: (id: number, pooled: Pooled) => void): void;
  on(event: 'acquireFail', listener: (id: number, error: unknown) => void): void;
  on(event: 'release', listener: (pooled: Pooled) => void): void;
}

/** Ends a connection that goes silent while it is in use, and knows the database's errors from others. */
export class DatabaseWatch {
  readonly #errors = new WeakSet<object>();

  constructor(db: Knex) {
    const note = (error: unknown) => error instanceof Error && this.#errors.add(error);
    const { pool } = db.client as { pool: Pool };
    db.on('query-error', note);
    pool.on('acquireFail', (_, error) => note(error));
    pool.createTimeoutMillis = SILENCE_MS;
    pool.acquireTimeoutMillis = 2 * SILENCE_MS;

    function giveUp(this: Socket) {
      // A process that was busy or frozen first reads the answer that has come meanwhile.
      const { bytesRead } = this;
      setImmediate(() => {
        if (this.bytesRead === bytesRead)
          this.destroy(new Error(`it did not answer for ${SILENCE_MS / 1000} s`));
      });
    }
    pool.on('acquireSuccess', (_, { connection }) =>
      connection?.stream.setTimeout(SILENCE_MS).on('timeout', giveUp),
    );
    pool.on('release', ({ connection }) => connection?.stream.setTimeout(0, giveUp));
  }

  /** Knex puts the statement in front of a cause, and that is not for callers to see. */
  explain(error: unknown): unknown {
    if (!(error instanceof Error)) return error;
    const isLate = error.name === 'KnexTimeoutError';
    if (!isLate && !this.#errors.has(error)) return error;
    const cause = isLate ? 'no connection in time' : messageOf(error).split(' - ').at(-1);
    return new DatabaseOutageError(`Atoll's database is not available: ${cause}`);
  }

  isToBlame(error: unknown): boolean {
    return this.explain(error) instanceof DatabaseOutageError;
  }
}
