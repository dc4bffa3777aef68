import {
  describeCaller,
  GrantUse,
  ServiceUse,
  UNUSED_DAYS,
} from '@atoll/backstage-plugin-atoll-common';
import { formatTable } from './formatTable';

const originOf = ({ accessRequest }: GrantUse) =>
  accessRequest ? `accessrequest/${accessRequest.name} of ${accessRequest.project}` : 'the export';

/** Who has called under each grant, and who was refused. Nothing where there is no grant. */
export function formatUse({ grants, refused, uncounted }: ServiceUse): string | undefined {
  if (!grants.length) return undefined;
  const rows = grants.flatMap(grant => {
    const note = grant.isUnused ? `unused for ${UNUSED_DAYS} days` : '';
    return grant.callers.length
      ? grant.callers.map(each => [
          originOf(grant),
          describeCaller(each),
          each.calledAt ?? '',
          note,
        ])
      : [[originOf(grant), 'nobody so far', '', note]];
  });
  const table = formatTable([
    ['GRANT', 'CALLER', 'LAST', 'NOTE'],
    ...rows,
    ...refused.map(each => ['none', describeCaller(each), each.refusedAt ?? '', 'refused']),
  ]);
  return uncounted.length ? `${table}\nCalls from ${uncounted.join(', ')} are not counted.` : table;
}
