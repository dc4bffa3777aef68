import { describeResource, KindSummary, Resource } from '@atoll/backstage-plugin-atoll-common';
import { Dependent } from '@atoll/backstage-plugin-atoll-node';
import { listSome } from './listSome';

/** Why a deletion must be confirmed, or nothing if it need not be. */
export function deletionWarning(
  { kind, destructive }: KindSummary,
  { metadata }: Resource,
  dependents: Dependent[],
): string | undefined {
  const deleting = `Deleting ${describeResource(kind, metadata)}`;
  if (destructive && metadata.deletionMode === 'delete')
    return `${deleting} destroys everything in it, on all of its clusters`;
  const affected = dependents.filter(each => !each.isRoutine).map(each => each.effect);
  return affected.length ? `${deleting} affects others: ${listSome(affected)}` : undefined;
}
