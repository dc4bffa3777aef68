/** The shortest of the waits that are set. */
export function earliest(...waitsMs: (number | undefined)[]): number | undefined {
  const set = waitsMs.filter(wait => wait !== undefined);
  return set.length ? Math.min(...set) : undefined;
}
