import { atollKinds, Resource } from '@atoll/backstage-plugin-atoll-common';
import { sortBy } from 'lodash';

const RANKS = new Map(atollKinds.map(({ kind }, rank) => [kind, rank]));

/**
 * The projects take turns, so that the watches on all clusters begin early, and later resources find
 * them ready. Within a turn, a namespace finds its project and its cluster looked at already.
 */
export function inStartOrder(resources: Resource[]): Resource[] {
  const seen = new Map<string, number>();
  const turnOf = ({ kind, metadata: { project } }: Resource) => {
    const group = `${kind} ${project}`;
    const turn = project ? (seen.get(group) ?? 0) : 0;
    seen.set(group, turn + 1);
    return turn;
  };
  return sortBy(resources, turnOf, ({ kind }) => RANKS.get(kind) ?? RANKS.size);
}
