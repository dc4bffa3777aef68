import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { turnAway } from './turnAway';
import { webSocketRoutes } from './webSocketRoutes';

test("on a portal that routes no WebSockets, Atoll takes its own and leaves others' as they were", async () => {
  const stop = new AbortController();
  const server = createServer((_, response) => response.writeHead(204).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (stop.abort(), server.close()));
  webSocketRoutes({}, stop.signal)('/tunnel', async ({ socket }) => turnAway(socket, '418 Teapot'));
  async function upgrade(path) {
    const headers = { connection: 'upgrade', upgrade: 'websocket' };
    const { port } = server.address();
    const call = request({ host: '127.0.0.1', port, path, headers, agent: false }).end();
    return (await once(call, 'response'))[0].resume().statusCode;
  }

  expect(await upgrade('/api/atoll/tunnel?x=1')).toBe(418);
  expect(await upgrade('/api/atoll/other')).toBe(404);
  // The signals plugin waits for such a request before it listens.
  expect(await upgrade('/api/signals')).toBe(204);
  server.on('upgrade', ({ url }, socket) => url === '/api/signals' && turnAway(socket, '409 Own'));
  expect([await upgrade('/api/signals'), await upgrade('/api/atoll/tunnel')]).toEqual([409, 418]);
});
