const FIRST_RETRY_MS = 100;

/** Doubles with each failure up to `maxMs`, less up to a quarter so that retries spread out. */
export function backoffMs(failures: number, maxMs: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), maxMs) * (1 - Math.random() / 4);
}
