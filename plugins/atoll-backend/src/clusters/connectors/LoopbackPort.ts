import { once } from 'node:events';
import { AddressInfo, createServer, Server, Socket } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

/**
 * Gives a connector's tunnel an address, since Helm can only dial. It carries TLS that ends at the API server,
 * so it grants nothing to whoever else on this machine finds it.
 */
export class LoopbackPort {
  readonly url: Promise<string>;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();

  constructor(open: () => Promise<Duplex>) {
    this.#server = createServer({ noDelay: true }, socket => {
      this.#sockets.add(socket);
      socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
      open().then(
        stream => pipeline(socket, stream, socket, () => stream.destroy()),
        () => socket.destroy(),
      );
    });
    this.url = once(this.#server.listen(0, '127.0.0.1'), 'listening').then(
      () => `https://127.0.0.1:${(this.#server.address() as AddressInfo).port}`,
    );
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}
