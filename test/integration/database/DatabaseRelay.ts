import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A stand-in for the network before PostgreSQL, on which one connection can go silent. */
export class DatabaseRelay {
  #sockets = new Set();
  #trap;

  static async before(postgres) {
    const relay = new DatabaseRelay();
    relay.server = createServer(near => relay.#join(near, connect(postgres.port, postgres.host)));
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    relay.postgres = { ...postgres, port: relay.server.address().port };
    return relay;
  }

  /**
   * The next connection that sends `statement` carries nothing more, and never closes. With
   * `isDelivered`, that statement still arrives. It resolves when that has happened.
   */
  silenceAt(statement, { isDelivered = false } = {}) {
    return new Promise(resolve => (this.#trap = { statement, isDelivered, resolve }));
  }

  stop() {
    this.server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #join(near, far) {
    let isSilent = false;
    near.on('data', bytes => {
      const trap = !isSilent && this.#trap && bytes.includes(this.#trap.statement) && this.#trap;
      if (!isSilent && (!trap || trap.isDelivered)) far.write(bytes);
      if (!trap) return;
      [isSilent, this.#trap] = [true, undefined];
      trap.resolve();
    });
    far.on('data', bytes => isSilent || near.write(bytes));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      this.#sockets.add(one.setNoDelay());
      one.on('error', () => {}).on('close', () => isSilent || other.destroy());
    }
  }
}
