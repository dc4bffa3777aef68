import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { createServer, request } from 'node:https';
import { pipeline } from 'node:stream';
import { servingCertificate } from '../hub/servingCertificate';

/**
 * A stand-in for a load balancer or gateway before a real API server. `intercept` may answer a
 * request itself, and says whether it did.
 */
export async function serveFront(lab, name, { isHttp2 = false, intercept = () => false } = {}) {
  const { connection } = lab.cluster(name);
  const sockets = new Set();
  const server = (isHttp2 ? createSecureServer : createServer)(
    await servingCertificate(lab, name),
    (asked, answer) => {
      if (intercept(asked, answer)) return;
      const headers = Object.fromEntries(
        Object.entries(asked.headers).filter(([key]) => !key.startsWith(':')),
      );
      const passed = request(
        connection.server + asked.url,
        { method: asked.method, headers, ca: connection.ca },
        upstream => {
          answer
            .writeHead(upstream.statusCode, {
              'content-type': upstream.headers['content-type'] ?? 'text/plain',
            })
            .write('');
          pipeline(upstream, answer, () => {});
        },
      );
      answer.once('close', () => passed.destroy());
      asked.pipe(passed.on('error', () => answer.destroy()));
    },
  );
  server.on('connection', socket => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    connection: { ...connection, server: `https://127.0.0.1:${server.address().port}` },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
