import { setTimeout as delay } from 'node:timers/promises';

/** Milliseconds from the start of `act` until `check` holds. */
export async function timeUntil(
  act: () => Promise<unknown>,
  check: () => Promise<unknown>,
  pollMs = 5,
  limitMs = 60_000,
): Promise<number> {
  const started = performance.now();
  await act();
  while (!(await check())) {
    if (performance.now() - started > limitMs) throw new Error(`A run took over ${limitMs} ms`);
    await delay(pollMs);
  }
  return performance.now() - started;
}
