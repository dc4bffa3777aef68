export interface VersionRange {
  min: string;
  /** Without it, no version is too new. */
  max?: string;
}

/** Major, minor and patch. What a distribution appends is no pre-release, and does not count. */
export function parseVersion(version: string): [number, number, number] | undefined {
  const match = /^v?(\d+)\.(\d+)(?:\.(\d+))?(?![\d.])/.exec(version);
  return match ? [Number(match[1]), Number(match[2]), Number(match[3] ?? 0)] : undefined;
}

/** NaN if either is no version. */
export function compareMinors(a: string, b: string): number {
  const [left, right] = [parseVersion(a), parseVersion(b)];
  return left && right ? left[0] - right[0] || left[1] - right[1] : NaN;
}

export const isWithin = (version: string, { min, max }: VersionRange) =>
  compareMinors(version, min) >= 0 && (!max || compareMinors(version, max) <= 0);

/** NaN if either is no version. */
export function compareVersions(a: string, b: string): number {
  return compareMinors(a, b) || (parseVersion(a)?.[2] ?? NaN) - (parseVersion(b)?.[2] ?? NaN);
}
