/** `sources` lists the sets that each source knows. The first that knows any gives the default. */
export function chooseSet(asked: string | undefined, sources: string[][]): string {
  const known = [...new Set(sources.flat())];
  const [likely, another] = sources.find(sets => sets.length) ?? [];
  if (!likely) {
    throw new Error(
      'Neither a context nor the portal leads to a cluster set, so there is nothing to gather',
    );
  }
  if (asked === undefined && !another) return likely;
  if (asked && known.includes(asked)) return asked;
  const unknown = asked === undefined ? '' : `No set "${asked}" is in reach. `;
  throw new Error(`${unknown}Name one of these cluster sets: ${known.join(', ')}`);
}
