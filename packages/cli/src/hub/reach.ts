import { messageOf } from '@atoll/kube';

const TIMEOUT_MS = 90_000;

export const reach = (address: string, init: RequestInit) =>
  fetch(address, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error: Error) => {
    throw new Error(
      `Cannot reach the hub at ${new URL(address).origin}: ${messageOf(error.cause ?? error)}`,
    );
  });
