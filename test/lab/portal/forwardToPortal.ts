import { once } from 'node:events';
import { createServer, get, IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

/** Fixed, because connectors keep the address from one run to the next. */
const PORT = 17007;
const CHART = /^\/api\/atoll\/v1alpha1\/join\/\w+\/[\w-]+\.tgz$/;
const TUNNEL = '/api/atoll/v1alpha1/tunnel';

export interface Forwarder {
  url: string;
  close(): void;
}

/** Serves the lab's link with what a cluster needs to register, and so not with the demo sign-in. */
export async function forwardToPortal(address: string, portalPort: number): Promise<Forwarder> {
  const portal = { host: '127.0.0.1', port: portalPort };
  const server = createServer(({ url: path = '' }, response) => {
    if (!CHART.test(path)) return void response.writeHead(404).end();
    get({ ...portal, path }, answer => {
      answer.pipe(
        response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.headers),
      );
    }).on('error', () => response.writeHead(502).end());
  });
  server.on('upgrade', ({ url, headers }: IncomingMessage, socket: Duplex) => {
    if (url !== TUNNEL) return void socket.destroy();
    const upstream = connect({ ...portal, noDelay: true });
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}`);
    upstream.write([`GET ${TUNNEL} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    pipeline(socket, upstream, socket, () => upstream.destroy());
  });
  await once(server.listen(PORT, address), 'listening');
  return { url: `http://${address}:${PORT}`, close: () => server.close() };
}
