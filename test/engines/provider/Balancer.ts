import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/** A control plane's load balancer. New connections go to the machine that was added last. */
export class Balancer {
  #targets = new Map();
  #server = createServer(socket => {
    const [host, sockets] = [...this.#targets].at(-1) ?? [];
    if (!host) return void socket.destroy();
    const upstream = connect({ host, port: 6443 });
    sockets.add(socket);
    pipeline(socket, upstream, socket, () => {
      sockets.delete(socket);
      for (const each of [socket, upstream]) each.destroy();
    });
  });

  async listen(host) {
    await once(this.#server.listen(0, host), 'listening');
    this.endpoint = { host, port: this.#server.address().port };
    return this;
  }

  get isEmpty() {
    return this.#targets.size === 0;
  }

  add(address) {
    if (!this.#targets.has(address)) this.#targets.set(address, new Set());
  }

  remove(address) {
    for (const socket of this.#targets.get(address) ?? []) socket.destroy();
    this.#targets.delete(address);
  }

  close() {
    for (const address of this.#targets.keys()) this.remove(address);
    this.#server.close();
  }
}
