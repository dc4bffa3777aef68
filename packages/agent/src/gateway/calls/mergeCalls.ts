import { CallReportSpec, MAX_REPORTED_CALLS, serviceKey } from '@atoll/broker';

type Calls = CallReportSpec['calls'];

const later = (a?: string, b?: string) => (a && b ? (a > b ? a : b) : (a ?? b));
const lastOf = ({ calledAt, refusedAt }: Calls[number]) => later(calledAt, refusedAt) ?? '';

/** The latest times for each project and service, newest first. Past the record's limit, the oldest go. */
export function mergeCalls(calls: Calls): Calls {
  const groups = Map.groupBy(calls, each => `${serviceKey(each)} ${each.project ?? ''}`);
  return [...groups.values()]
    .map(group =>
      group.reduce((a, b) => ({
        ...a,
        calledAt: later(a.calledAt, b.calledAt),
        refusedAt: later(a.refusedAt, b.refusedAt),
      })),
    )
    .sort((a, b) => lastOf(b).localeCompare(lastOf(a)))
    .slice(0, MAX_REPORTED_CALLS);
}
