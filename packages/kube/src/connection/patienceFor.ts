import { performance } from 'node:perf_hooks';

/** With less of the time to spare, the process may not have come to read an answer that is there. */
const IDLE_SHARE = 0.1;
const MOST_WAITS = 4;

/**
 * Gives a function to call each time that `ms` pass without an answer. It says whether to wait again,
 * which a process that was busy all that time does, so that it does not blame a server for its own delay.
 */
export function patienceFor(ms: number): () => boolean {
  const idleBefore = performance.nodeTiming.idleTime;
  let waits = 0;
  return () =>
    performance.nodeTiming.idleTime - idleBefore < ms * IDLE_SHARE && ++waits < MOST_WAITS;
}
