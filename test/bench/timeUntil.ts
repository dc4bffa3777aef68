import { setTimeout as delay } from 'node:timers/promises';

const POLL_MS = 5;
const LIMIT_MS = 60_000;

/** Milliseconds from the start of `act` until `check` holds. */
export async function timeUntil(
  act: () => Promise<unknown>,
  check: () => Promise<unknown>,
): Promise<number> {
  const started = performance.now();
  await act();
  while (!(await check())) {
    if (performance.now() - started > LIMIT_MS) throw new Error('A run took more than a minute');
    await delay(POLL_MS);
  }
  return performance.now() - started;
}
