import { parseVersion } from '@atoll/backstage-plugin-atoll-common';
import { satisfies, validRange } from 'semver';

/** Helm's ranges may join their parts with commas. */
const normalize = (range: string) => validRange(range.replaceAll(',', ' '));

export const isKubernetesRange = (range: string) => normalize(range) !== null;

/** An unknown version passes, and so does a range that only Helm can read. */
export function runsOn(range: string | undefined, kubernetes: string | undefined): boolean {
  const version = parseVersion(kubernetes ?? '')?.join('.');
  return !version || satisfies(version, normalize(range ?? '*') ?? '*');
}
