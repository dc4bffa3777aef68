import { describeResource, Resource } from '@atoll/backstage-plugin-atoll-common';
import { listSome, Dependent, KindRegistration } from '@atoll/backstage-plugin-atoll-node';

/** Why a deletion must be confirmed with the resource's name, or nothing if it need not be. */
export function deletionWarning(
  { kind, destroys }: KindRegistration,
  resource: Resource,
  dependents: Dependent[],
): string | undefined {
  const deleting = `Deleting ${describeResource(kind.kind, resource.metadata)}`;
  const destroyed =
    destroys?.(resource) ?? (kind.destructive && 'everything in it, on all of its clusters');
  if (destroyed && resource.metadata.deletionMode === 'delete')
    return `${deleting} destroys ${destroyed}`;
  const affected = dependents.filter(each => !each.isRoutine).map(each => each.effect);
  return affected.length ? `${deleting} affects others: ${listSome(affected)}` : undefined;
}
