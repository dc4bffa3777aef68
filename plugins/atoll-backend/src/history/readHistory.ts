import { HistoryEntry, Resource } from '@atoll/backstage-plugin-atoll-common';
import { HistoryRow, KeyColumns, RefusalRow } from '../store/rows';
import { StoreReader } from '../store/StoreReader';

/** Apart, so that neither repairs nor refusals can crowd people's changes out. */
const LIMITS = { changes: 200, repairs: 50, refusals: 50 };

const parseSnapshot = (json: string | null) => (json ? (JSON.parse(json) as Resource) : undefined);

/**
 * The newest entries first. With a `uid`, only those of that resource: none of earlier ones of its
 * name, and no refusals.
 */
export async function readHistory(
  { db }: StoreReader,
  where: Partial<KeyColumns & { uid: string }>,
): Promise<HistoryEntry[]> {
  const history = () => db<HistoryRow>('history').where(where).orderBy('revision', 'desc');
  const rows = [
    ...(await history().whereNot({ verb: 'repair' }).limit(LIMITS.changes)),
    ...(await history().where({ verb: 'repair' }).limit(LIMITS.repairs)),
  ];
  const refusals = where.uid
    ? []
    : await db<RefusalRow>('refusals').where(where).orderBy('id', 'desc').limit(LIMITS.refusals);

  const common = ({ kind, project, name, actor, time, detail }: HistoryRow | RefusalRow) => ({
    kind,
    project: project || undefined,
    name,
    actor,
    time,
    detail: detail ?? undefined,
  });
  const changes = rows
    .map(row => ({
      ...common(row),
      verb: row.verb,
      revision: Number(row.revision),
      before: parseSnapshot(row.before),
      after: parseSnapshot(row.after),
    }))
    .sort((a, b) => b.revision - a.revision);
  const denied = refusals.map(row => ({ ...common(row), verb: 'denied' }));
  return denied.length
    ? [...denied, ...changes].sort((a, b) => b.time.localeCompare(a.time))
    : changes;
}
