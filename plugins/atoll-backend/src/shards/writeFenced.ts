import { Knex } from 'knex';
import { driverOf } from '../store/checkDatabase';
import { Lease } from './ShardLeases';

export type FencedRow = { lease: Lease } & Record<string, Lease | string | number | null>;

/**
 * Runs one statement on a batch of rows, which it finds in `fenced` if their lease is the shard's
 * latest. No takeover can come between that check and the write.
 *
 * @param statement It gets a function that gives a locking clause, which SQLite needs none of.
 * @returns What the statement returns.
 */
export async function writeFenced<Result = never>(
  db: Knex,
  rows: FencedRow[],
  statement: (locking: (clause: string) => string) => string,
): Promise<Result[]> {
  const isPostgres = driverOf(db).dialect === 'postgresql';
  const locking = (clause: string) => (isPostgres ? clause : '');
  const flat = rows.map(({ lease: { shard, fence }, ...row }) => ({ shard, fence, ...row }));
  const columns = Object.entries(flat[0] ?? {});
  const tuple = `(${columns.map(([, value]) => (typeof value === 'number' ? 'cast(? as bigint)' : '?')).join()})`;
  const result: unknown = await db.raw(
    `with batch(${columns.map(([name]) => name).join()}) as (values ${flat.map(() => tuple).join()}),
     fenced as (
       select batch.* from batch join shards on shards.id = batch.shard and shards.fence = batch.fence
       ${locking('for share of shards')})
     ${statement(locking)}`,
    flat.flatMap(row => Object.values(row)),
  );
  return isPostgres ? (result as { rows: Result[] }).rows : (result as Result[]);
}
