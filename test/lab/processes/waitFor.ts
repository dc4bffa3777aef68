import { setTimeout } from 'node:timers/promises';
import { messageOf } from '@atoll/kube';

export interface WaitOptions {
  timeoutMs?: number;
  /** Ends the wait with the signal's reason. */
  signal?: AbortSignal;
}

type Falsy = false | 0 | '' | null | undefined;

/** Repeats `check` until it gives something truthy without throwing, and returns that. */
export async function waitFor<T>(
  description: string,
  check: () => T | Promise<T>,
  { timeoutMs = 60_000, signal }: WaitOptions = {},
): Promise<Exclude<T, Falsy>> {
  const deadline = Date.now() + timeoutMs;
  let lastError: unknown;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 400)) {
    signal?.throwIfAborted();
    try {
      const result = await check();
      if (result) return result as Exclude<T, Falsy>;
      lastError = undefined;
    } catch (error) {
      lastError = error;
    }
    if (Date.now() >= deadline) {
      const reason = lastError === undefined ? '' : `: ${messageOf(lastError)}`;
      throw new Error(`Waited ${timeoutMs / 1000} s for ${description}${reason}`, {
        cause: lastError,
      });
    }
    await setTimeout(pauseMs);
  }
}
