const PER_TURN = 16;

const waiting = new Set<() => void>();

function letSomeGo(): void {
  let left = PER_TURN;
  for (const resolve of waiting) {
    if (!left--) return void setImmediate(letSomeGo);
    waiting.delete(resolve);
    resolve();
  }
}

/**
 * Lets a few of the process's failed watches try again in each turn of the event loop. Thousands at
 * once would stall it until their own handshakes had timed out, and so would fail for good.
 */
export function awaitRetryTurn(): Promise<void> {
  if (!waiting.size) setImmediate(letSomeGo);
  return new Promise(resolve => waiting.add(resolve));
}
