import { setTimeout as delay } from 'node:timers/promises';

const LIMIT_MS = 60_000;

/** Milliseconds from the start of `act` until `check` holds. */
export async function timeUntil(
  act: () => Promise<unknown>,
  check: () => Promise<unknown>,
  pollMs = 5,
): Promise<number> {
  const started = performance.now();
  await act();
  while (!(await check())) {
    if (performance.now() - started > LIMIT_MS) throw new Error('A run took more than a minute');
    await delay(pollMs);
  }
  return performance.now() - started;
}
