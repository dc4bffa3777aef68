import { on, once } from 'node:events';
import { AddressInfo, connect, createServer, Socket } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

/**
 * A real socket, over loopback, that carries a stream. Node's HTTP/2 accepts any stream, but on one
 * that is no socket it ends the process if a session closes during a write.
 */
export async function toSocket(stream: Duplex): Promise<Socket> {
  stream.on('error', () => {});
  const server = createServer({ noDelay: true });
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const arrivals = on(server, 'connection') as AsyncIterable<[Socket]>;
    const { port } = server.address() as AddressInfo;
    const near = connect({ host: '127.0.0.1', port, noDelay: true }).on('error', () => {});
    await once(near, 'connect');
    for await (const [far] of arrivals) {
      if (far.remotePort === near.localPort && far.remoteAddress === near.localAddress) {
        pipeline(stream, far, stream, () => stream.destroy());
        break;
      }
      far.destroy();
    }
    return near;
  } finally {
    server.close();
  }
}
