import { performance } from 'node:perf_hooks';

/** With less of the time to spare, the process may not have come to read an answer that is there. */
const IDLE_SHARE = 0.1;
const MOST_WAITS = 4;

/**
 * Calls `giveUp` after `ms`, unless the function that it returns is called first. A process that was
 * busy all that time waits again, so that it does not blame a server for its own delay.
 */
export function whenLate(ms: number, giveUp: () => void): () => void {
  const idleBefore = performance.nodeTiming.idleTime;
  let waits = 0;
  const timer = setInterval(() => {
    const wasBusy = performance.nodeTiming.idleTime - idleBefore < ms * IDLE_SHARE;
    if (wasBusy && ++waits < MOST_WAITS) return;
    clearInterval(timer);
    giveUp();
  }, ms);
  return () => clearInterval(timer);
}
