import { Notice } from '@atoll/backstage-plugin-atoll-node';
import { messageOf, WorkQueue } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { Knex } from 'knex';
import { batched } from '../store/batched';
import { NoticeRow } from '../store/rows';

export type SendNotice = (notice: Notice, scope: string) => Promise<void>;

/** Sends each notice once while it stands, across restarts too. Sending delays no planner. */
export class Notices {
  readonly #sending: WorkQueue;

  readonly #storedFor = batched<string, NoticeRow[]>(async owners => {
    const byOwner = Map.groupBy(await this.#table().whereIn('owner', owners), row => row.owner);
    return owners.map(owner => byOwner.get(owner) ?? []);
  });

  constructor(
    private readonly db: Knex,
    private readonly send: SendNotice,
    logger: LoggerService,
  ) {
    this.#sending = new WorkQueue({
      work: owner => this.#sendUnsent(owner),
      onError: (owner, error) => logger.warn(`A notification about ${owner}: ${messageOf(error)}`),
    });
  }

  async declare(owner: string, notices: Notice[]): Promise<void> {
    const stored = await this.#storedFor(owner);
    const keys = notices.map(notice => notice.key);
    if (stored.some(row => !keys.includes(row.key)))
      await this.#table().where({ owner }).whereNotIn('key', keys).delete();
    const added = notices.filter(notice => !stored.some(row => row.key === notice.key));
    for (const notice of added) {
      await this.#table()
        .insert({ owner, key: notice.key, body: JSON.stringify(notice) })
        .onConflict(['owner', 'key'])
        .ignore();
    }
    if (added.length || stored.some(row => row.body)) this.#sending.add(owner);
  }

  stop(): Promise<void> {
    return this.#sending.stop();
  }

  async #sendUnsent(owner: string): Promise<void> {
    const failures = [];
    for (const { key, body } of await this.#table().where({ owner }).whereNotNull('body')) {
      try {
        await this.send(JSON.parse(body ?? '') as Notice, `${owner} ${key}`);
        await this.#table().where({ owner, key }).update({ body: null });
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length) throw new AggregateError(failures);
  }

  #table() {
    return this.db<NoticeRow>('notices');
  }
}
