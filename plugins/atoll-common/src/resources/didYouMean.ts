import { closest, distance } from 'fastest-levenshtein';

/** Offers the nearest known name, unless none is near. */
export function didYouMean(typed: string, known: readonly string[]): string | undefined {
  if (!known.length || typed.length > 100) return undefined;
  const lower = known.map(name => name.toLowerCase());
  const nearest = closest(typed.toLowerCase(), lower);
  const isNear = distance(typed.toLowerCase(), nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? `Did you mean "${known[lower.indexOf(nearest)]}"?` : undefined;
}
