import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';

const TIMEOUT_MS = 90_000;

export function connectToHub(): AtollClient {
  const url = URL.parse(process.env.ATOLL_URL ?? '');
  const token = process.env.ATOLL_TOKEN?.trim() ?? '';
  if (!url?.protocol.startsWith('http')) {
    throw new Error("Set ATOLL_URL to the portal's address, such as https://portal.example.com");
  }
  // `fetch` would quote a value that it cannot send.
  if (!/^[!-~]+$/.test(token)) throw new Error('Set ATOLL_TOKEN to a Backstage token, on one line');

  return new AtollClient({
    baseUrl: async () => `${url.href.replace(/\/$/, '')}/api/atoll`,
    async fetch(address, init) {
      const response = await fetch(address, {
        ...init,
        headers: { ...init.headers, authorization: `Bearer ${token}` },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error: Error) => {
        throw new Error(
          `Cannot reach the hub at ${url.origin}: ${messageOf(error.cause ?? error)}`,
        );
      });
      if (response.status === 401) {
        throw new Error('The hub does not accept ATOLL_TOKEN. It is wrong, or has expired');
      }
      return response;
    },
  });
}
