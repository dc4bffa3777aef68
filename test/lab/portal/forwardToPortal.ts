import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { get, IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { Duplex, pipeline } from 'node:stream';
import { Credentials } from '../clusters/Credentials';

/** Fixed, because connectors keep the address from one run to the next. */
const PORT = 17007;
const CHART = /^\/api\/atoll\/v1alpha1\/join\/\w+\/[\w-]+\.tgz$/;
const TUNNEL = '/api/atoll/v1alpha1/tunnel';

export interface Forwarder {
  registration: { hubUrl: string; hubCa: string };
  close(): void;
}

/** Serves the lab's link with what a cluster needs to register, and so not with the demo sign-in. */
export async function forwardToPortal(
  address: string,
  portalPort: number,
  dir: string,
): Promise<Forwarder> {
  const portal = { host: '127.0.0.1', port: portalPort };
  const credentials = new Credentials(dir);
  await credentials.ensure([address]);
  const [key, cert] = await Promise.all([
    readFile(credentials.path('server.key')),
    readFile(credentials.path('server.crt')),
  ]);
  const server = createServer({ key, cert }, ({ url: path = '' }, response) => {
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
  return {
    registration: { hubUrl: `https://${address}:${PORT}`, hubCa: credentials.ca },
    close: () => server.close(),
  };
}
