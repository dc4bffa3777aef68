import { patienceFor } from './patienceFor';

/** Calls `giveUp` after `ms`, or later in a busy process, unless the function that it returns is called first. */
export function whenLate(ms: number, giveUp: () => void): () => void {
  const waitsAgain = patienceFor(ms);
  const timer = setInterval(() => {
    if (waitsAgain()) return;
    clearInterval(timer);
    giveUp();
  }, ms);
  return () => clearInterval(timer);
}
