import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { messageOf } from '@atoll/kube';
import { REDIRECT } from './portalOAuth';

const TIMEOUT_MS = 600_000;

/** Waits for the browser to come back. From a browser on another machine, the address is pasted. */
export async function awaitRedirect(
  state: string,
  onListening: () => void,
): Promise<URLSearchParams> {
  const { promise, resolve, reject } = Promise.withResolvers<URLSearchParams>();
  function accept(address = ''): boolean {
    const query = URL.parse(address.trim(), REDIRECT.href)?.searchParams;
    if (query?.get('state') !== state) return false;
    resolve(query);
    return true;
  }

  const server = createServer((request, response) => {
    const isOurs = accept(request.url);
    response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    response.end(isOurs ? 'atollctl has the answer. You can close this tab.' : '', () => {
      // Browsers keep spare connections open, which the server would wait for.
      if (isOurs) server.closeAllConnections();
    });
  });
  await once(server.listen(Number(REDIRECT.port), REDIRECT.hostname), 'listening').catch(
    (error: unknown) => {
      throw new Error(
        `Cannot wait for the browser: ${messageOf(error)}. Is another login running?`,
      );
    },
  );
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.use(server);
  using terminal = createInterface({ input: process.stdin });
  terminal.on(
    'line',
    line => accept(line) || console.error('That is not the address that this sign-in ended at'),
  );
  setTimeout(() => reject(new Error('Nobody signed in within 10 minutes')), TIMEOUT_MS).unref();
  onListening();
  return await promise;
}
