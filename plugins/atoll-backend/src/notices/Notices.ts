import { Notice } from '@atoll/backstage-plugin-atoll-node';
import { Knex } from 'knex';
import { Scheduler } from '../reconcile/Scheduler';
import { batched } from '../store/batched';
import { NoticeRow } from '../store/rows';

export type SendNotice = (notice: Notice, scope: string) => Promise<void>;

const TASK = 'Notifications';

/** Sends each notice once while it stands, across restarts too. Sending holds no reconciler up. */
export class Notices {
  readonly #standingKeys = new Map<string, string>();
  readonly #hasSome = batched<string, boolean>(async owners => {
    const some = new Set(await this.#table().whereIn('owner', owners).pluck('owner'));
    return owners.map(owner => some.has(owner));
  });

  constructor(
    private readonly db: Knex,
    private readonly scheduler: Scheduler,
    private readonly send: SendNotice,
  ) {}

  async declare(owner: string, notices: Notice[]): Promise<void> {
    const keys = notices.map(notice => notice.key);
    if (this.#standingKeys.get(owner) === keys.join('\n')) return;
    if (await this.#hasSome(owner))
      await this.#table().where({ owner }).whereNotIn('key', keys).delete();
    for (const notice of notices) {
      await this.#table()
        .insert({ owner, key: notice.key, body: JSON.stringify(notice) })
        .onConflict(['owner', 'key'])
        .ignore();
    }
    this.#standingKeys.set(owner, keys.join('\n'));
    if (notices.length) this.flush();
  }

  flush(): void {
    this.scheduler.schedule(TASK, { lane: TASK, run: () => this.#sendUnsent() });
  }

  async #sendUnsent(): Promise<void> {
    const failures = [];
    for (const { owner, key, body } of await this.#table().whereNotNull('body')) {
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
