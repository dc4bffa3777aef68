import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { driverOf, Session } from '../store/checkDatabase';
import { Store } from '../store/Store';

const PING_MS = 1_000;
/** A leader stops this long after the last ping that was answered began. Its successor waits as long. */
const DOUBT_MS = 5_000;
/** PostgreSQL ends the session of a leader that is silent for this long, and so frees the lock. */
const SILENCE = '7s';

const TRY_LOCK = "select pg_try_advisory_lock(hashtext('atoll ' || current_schema())) as held";

/** Lets one replica at a time reconcile. It is a lock of a database session, so holding it writes nothing. */
export class LeaderLock {
  constructor(
    private readonly store: Store,
    private readonly logger: LoggerService,
  ) {}

  /** Runs `lead` whenever this replica has the lock. Its signal says that it must stop. */
  async campaign(stopping: AbortSignal, lead: (lost: AbortSignal) => Promise<void>): Promise<void> {
    let hasRival = false;
    while (!stopping.aborted) {
      const ended = new AbortController();
      const lost = AbortSignal.any([stopping, ended.signal]);
      let session: Session | undefined;
      try {
        if (this.store.isShared) {
          session = await driverOf(this.store.db).acquireRawConnection();
          await session.query(`set idle_session_timeout = '${SILENCE}'`);
          while (!(await this.#ask(session, TRY_LOCK))) {
            hasRival = true;
            await delay(PING_MS, undefined, { signal: lost });
          }
          this.#keep(session, lost).catch((error: unknown) => ended.abort(error));
          if (hasRival) await delay(DOUBT_MS, undefined, { signal: lost });
        }
        await lead(lost);
        lost.throwIfAborted();
      } catch (error) {
        if (stopping.aborted) return;
        this.logger.warn(
          `This replica does not reconcile for now: ${messageOf(lost.reason ?? error)}`,
        );
        await delay(PING_MS, undefined, { signal: stopping }).catch(() => {});
      } finally {
        ended.abort();
        void session?.end().catch(() => {});
      }
    }
  }

  async #keep(session: Session, lost: AbortSignal): Promise<never> {
    for (;;) {
      await this.#ask(session, 'select 1');
      await delay(PING_MS, undefined, { signal: lost });
    }
  }

  async #ask(session: Session, sql: string): Promise<boolean> {
    const answered = new AbortController();
    const late = delay(DOUBT_MS - PING_MS, undefined, { signal: answered.signal }).then(() => {
      throw new Error('The database does not answer');
    });
    const { rows } = await Promise.race([session.query<{ held?: boolean }>(sql), late]).finally(
      () => answered.abort(),
    );
    return Boolean(rows[0]?.held);
  }
}
