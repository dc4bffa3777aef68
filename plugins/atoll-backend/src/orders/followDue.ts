import { ShardLeases } from '../shards/ShardLeases';
import { writeFenced } from '../shards/writeFenced';
import { Store } from '../store/Store';
import { OrderStore } from './OrderStore';

/** How soon another replica's order or report is noticed. */
const POLL_MS = 100;
/** Without other replicas, only `replan` needs the poll. */
const TICKS_ALONE = 10;

const PAGE = 250;

interface Due {
  id: string;
  owner: string;
  shard: number;
  due: string;
}

interface Parts {
  store: Store;
  orders: OrderStore;
  leases: ShardLeases;
}

/** The mark is cleared only after it was acted on, and only if nothing has set it anew. */
async function takeDue(
  { store: { db }, leases }: Parts,
  side: string,
  onDue: (order: Due) => void,
) {
  const leased = new Map(leases.all().map(lease => [lease.shard, lease]));
  if (!leased.size) return 0;
  const rows: Due[] = await db('orders')
    .whereRaw(`${side}_due is not null and ${side}_shard in (${[...leased.keys()].join()})`)
    .orderBy(`${side}_shard`)
    .limit(PAGE)
    .select('id', 'owner', { shard: `${side}_shard`, due: `${side}_due` });
  if (!rows.length) return 0;
  rows.forEach(onDue);
  await writeFenced(
    db,
    rows.map(({ id, due, shard }) => ({
      id,
      due,
      lease: leased.get(shard) ?? { shard, fence: -1 },
    })),
    locking => `
      update orders set ${side}_due = null where id in (
        select orders.id from orders join fenced on fenced.id = orders.id and fenced.due = orders.${side}_due
        ${locking('for update of orders skip locked')})`,
  );
  return rows.length;
}

/** Tells the planners of each new report in this replica's shards, or the workers of each new order. */
export async function followDue(
  parts: Parts,
  side: 'planner' | 'worker',
  onDue: (order: Pick<Due, 'id' | 'owner'>) => void,
  stopping: AbortSignal,
): Promise<void> {
  let wake = () => {};
  const poke = () => wake();
  let ticks = 0;
  const timer = setInterval(() => {
    if (parts.leases.hasRivals || ++ticks % TICKS_ALONE === 0) poke();
  }, POLL_MS);
  parts.orders.events.on(side, poke);
  stopping.addEventListener('abort', poke);
  while (!stopping.aborted) {
    const poked = new Promise<void>(resolve => (wake = resolve));
    // While the database is away, the marks stay.
    if ((await takeDue(parts, side, onDue).catch(() => 0)) < PAGE) await poked;
  }
  clearInterval(timer);
}
