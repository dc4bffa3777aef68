import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { TerminalError } from '@atoll/kube';
import { Knex } from 'knex';
import { partition } from 'lodash';
import { Keyring } from '../credentials/Keyring';
import { Lease } from '../shards/ShardLeases';
import { shardOf } from '../shards/shardOf';
import { FencedRow, writeFenced } from '../shards/writeFenced';
import { batched } from '../store/batched';
import { RevisionRow } from '../store/rows';
import { Store } from '../store/Store';
import { clusterOfOrder, OrderChange, orderId, OrderKey, StoredOrder, StoredReport } from './Order';

interface OrderRow extends OrderKey {
  id: string;
  version: string | null;
  input: string | null;
  ordered_at: number | string;
  is_dropped: number;
  report: string | null;
  answered: string | null;
  worker_shard: number;
  planner_shard: number;
  worker_due: string | null;
  planner_due: string | null;
}

type ReadRow = OrderRow & { revision: RevisionRow['value'] };

export interface WorkOrder extends StoredOrder {
  isDropped: boolean;
  /** It throws if this replica lacks the key. */
  readInput(): unknown;
  /** Whether the stored report is in the current key, and for this version. */
  isReportFresh: boolean;
}

const PLANNED = [
  'id',
  'owner',
  'cluster',
  'task',
  'part',
  'version',
  'ordered_at',
  'report',
  'answered',
] as const;

/**
 * Orders and their reports. Both are encrypted, since any object may contain a secret. A read brings
 * the store up to date as well, so nobody acts on an order or a report with older resources than
 * its writer had.
 */
export class OrderStore {
  /** Tells of this replica's own writes only. */
  readonly events = new EventEmitter<{ worker: []; planner: [] }>();

  readonly ofOwner = batched<string, StoredOrder[]>(async owners => {
    const rows = await this.#table()
      .whereIn('owner', owners)
      .where({ is_dropped: 0 })
      .select<ReadRow[]>(...PLANNED, this.#revision());
    await this.store.catchUp(rows[0]);
    const byOwner = Map.groupBy(rows, row => row.owner);
    return owners.map(owner => (byOwner.get(owner) ?? []).map(row => this.#toOrder(row)));
  });

  readonly read = batched<string, WorkOrder | undefined>(async ids => {
    const rows = await this.#table()
      .whereIn('id', ids)
      .select<ReadRow[]>(...PLANNED, 'input', 'is_dropped', this.#revision());
    await this.store.catchUp(rows[0]);
    const byId = new Map(rows.map(row => [row.id, row]));
    return ids.map(id => {
      const row = byId.get(id);
      if (!row) return undefined;
      const order = this.#toOrder(row);
      return {
        ...order,
        isDropped: Boolean(row.is_dropped),
        isReportFresh:
          order.isAnswered && Boolean(row.report?.startsWith(this.keyring.currentKeyId)),
        readInput: () => {
          const opened = this.#open(row.input, `order ${id}`);
          if (opened) return opened.value;
          throw new TerminalError('Its order is encrypted with a key that this replica lacks');
        },
      };
    });
  });

  /** Deletes an order, unless it has been given again since it was dropped. */
  readonly remove = batched<string>(async ids => {
    const unlocked = this.#table().whereIn('id', ids).where({ is_dropped: 1 }).select('id');
    await this.#table().whereIn('id', unlocked.orderBy('id').forUpdate()).delete();
  });

  // Each statement locks its rows in the order of their ids, so that none deadlocks with another.
  readonly #place = batched<FencedRow>(async rows => {
    await writeFenced(
      this.store.db,
      rows,
      () => `
        insert into orders (id, owner, cluster, task, part, version, input, ordered_at, is_dropped,
          worker_shard, planner_shard, worker_due)
        select id, owner, cluster, task, part, version, input, ordered_at, is_dropped,
          worker_shard, shard, due
        from fenced where true order by id
        on conflict (id) do update set
          version = excluded.version, input = excluded.input, ordered_at = excluded.ordered_at,
          is_dropped = excluded.is_dropped, worker_shard = excluded.worker_shard,
          planner_shard = excluded.planner_shard, worker_due = excluded.worker_due, answered = null,
          report = case when excluded.version is null then null else orders.report end`,
    );
    this.events.emit('worker');
  });

  readonly #answer = batched<FencedRow>(async rows => {
    await writeFenced(
      this.store.db,
      rows,
      locking => `
        update orders set report = locked.report, answered = locked.answered, planner_due = locked.due
        from (
          select fenced.* from fenced join orders on orders.id = fenced.id
          where orders.version is not null order by fenced.id ${locking('for update of orders')}) as locked
        where orders.id = locked.id`,
    );
    this.events.emit('planner');
  });

  constructor(
    private readonly store: Store,
    private readonly keyring: Keyring,
  ) {}

  versionOf(json: string): string {
    return this.keyring.fingerprint(json);
  }

  place(lease: Lease, change: OrderChange): Promise<void> {
    const { owner, cluster, task, part } = change;
    const id = orderId(change);
    const json = 'json' in change ? change.json : undefined;
    return this.#place({
      ...{ lease, id, owner, cluster, task, part },
      version: json === undefined ? null : this.versionOf(json),
      input: json === undefined ? null : this.#seal(json, `order ${id}`),
      ordered_at: Date.now(),
      is_dropped: Number('becomes' in change && change.becomes === 'dropped'),
      worker_shard: shardOf(clusterOfOrder(id)),
      due: randomUUID(),
    });
  }

  /** It is stored even if the order has changed meanwhile, since the task's next run builds on it. */
  answer(lease: Lease, order: StoredOrder, report: StoredReport): Promise<void> {
    const id = orderId(order);
    return this.#answer({
      ...{ lease, id, answered: order.version ?? null, due: randomUUID() },
      report: this.#seal(JSON.stringify(report), `report ${id}`),
    });
  }

  /** The ids of these shards' orders.  */
  async idsIn(shards: number[]): Promise<{ unanswered: string[]; answered: string[] }> {
    const rows = await this.#table()
      .whereIn('worker_shard', shards)
      .where(some => void some.whereNotNull('version').orWhere({ is_dropped: 1 }))
      .orderBy('id')
      .select<{ id: string; is_answered: unknown }[]>(
        'id',
        this.store.db.raw('answered = version as is_answered'),
      );
    const [answered, unanswered] = partition(rows, row => row.is_answered);
    return { unanswered: unanswered.map(row => row.id), answered: answered.map(row => row.id) };
  }

  /** Makes a cluster's orders blank, with their reports, so that each is planned anew before it runs again. */
  async replan(cluster: string, db: Knex = this.store.db): Promise<void> {
    const locked = db<OrderRow>('orders').where({ cluster }).orderBy('id').forUpdate().select('id');
    const due = randomUUID();
    await db<OrderRow>('orders').whereIn('id', locked).update({
      version: null,
      input: null,
      report: null,
      answered: null,
      worker_due: due,
      planner_due: due,
    });
  }

  #toOrder(row: Pick<OrderRow, (typeof PLANNED)[number]>): StoredOrder {
    const { id, owner, cluster, task, part, version } = row;
    const report = this.#open(row.report, `report ${id}`)?.value as StoredReport | undefined;
    return {
      ...{ owner, cluster, task, part, report },
      version: version ?? undefined,
      orderedAt: Number(row.ordered_at),
      isAnswered: Boolean(report && version && row.answered === version),
    };
  }

  #seal(json: string, subject: string): string {
    const { keyId, sealed } = this.keyring.seal(json, subject);
    return `${keyId} ${sealed}`;
  }

  #open(text: string | null, subject: string): { value: unknown } | undefined {
    const [keyId = '', sealed = ''] = text?.split(' ') ?? [];
    if (!this.keyring.has(keyId)) return undefined;
    return { value: JSON.parse(this.keyring.open({ keyId, sealed }, subject)) };
  }

  #revision() {
    return this.store.db.raw('(select value from revision) as revision');
  }

  #table() {
    return this.store.db<OrderRow>('orders');
  }
}
