import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { AddressInfo, createServer, Socket } from 'node:net';
import { Transport } from './respond';

const IDLE_MS = 30_000;
const MAX_CONNECTIONS = 1_000;
const RECEIVE_BUFFER_BYTES = 2 ** 20;
const LENGTH_BYTES = 2;

type Responder = (message: Buffer, transport: Transport) => Buffer | undefined;

/** Carries DNS messages over UDP and TCP, on one port. */
export class DnsServer {
  readonly #udp = createSocket({
    type: 'udp4',
    recvBufferSize: RECEIVE_BUFFER_BYTES,
    // Every address is numeric already, and the usual look-up costs a turn of the loop per reply.
    lookup: (address, _family, done) => done(null, address, 4),
  });
  readonly #tcp = createServer(socket => this.#serve(socket));
  readonly #connections = new Set<Socket>();

  constructor(private readonly responder: Responder) {
    this.#tcp.maxConnections = MAX_CONNECTIONS;
    this.#udp.on('message', (message, { port, address }) => {
      // A datagram can claim port 0, and sending there throws.
      const reply = port ? responder(message, 'udp') : undefined;
      // Without a callback, Node drops a reply that cannot be sent, and the client asks again.
      if (reply) this.#udp.send(reply, port, address);
    });
  }

  /** Resolves with the port. */
  async listen(port: number, host: string): Promise<number> {
    await once(this.#tcp.listen(port, host), 'listening');
    const bound = (this.#tcp.address() as AddressInfo).port;
    const listening = once(this.#udp, 'listening');
    this.#udp.bind(bound, host);
    await listening;
    return bound;
  }

  async close(): Promise<void> {
    for (const socket of this.#connections) socket.destroy();
    await Promise.all([once(this.#udp.close(), 'close'), once(this.#tcp.close(), 'close')]);
  }

  #serve(socket: Socket): void {
    this.#connections.add(socket);
    socket.on('close', () => this.#connections.delete(socket));
    socket.on('error', () => socket.destroy());
    socket.on('drain', () => socket.resume());
    socket.setNoDelay().setTimeout(IDLE_MS, () => socket.destroy());

    let pending = Buffer.alloc(0);
    socket.on('data', (chunk: Buffer) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= LENGTH_BYTES) {
        const end = LENGTH_BYTES + pending.readUInt16BE(0);
        if (pending.length < end) return;
        const reply = this.responder(pending.subarray(LENGTH_BYTES, end), 'tcp');
        pending = pending.subarray(end);
        if (!reply) return void socket.destroy();

        const length = Buffer.alloc(LENGTH_BYTES);
        length.writeUInt16BE(reply.length);
        // A client that asks and never reads must not fill our memory.
        if (!socket.write(Buffer.concat([length, reply]))) socket.pause();
      }
    });
  }
}
