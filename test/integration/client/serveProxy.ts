import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

const LOGIN = 'kim:open-sesame';

/** A stand-in for a company's HTTP proxy. It takes every host name for loopback. */
export async function serveProxy() {
  const sockets = new Set();
  const server = createServer().on('connect', ({ url, headers }, near) => {
    sockets.add(near.on('error', () => {}));
    if (headers['proxy-authorization'] !== `Basic ${btoa(LOGIN)}`)
      return near.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const far = connect(Number(url.split(':')[1]), '127.0.0.1');
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(near, far, near, () => far.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://${LOGIN}@127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
