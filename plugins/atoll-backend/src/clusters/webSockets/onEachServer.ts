import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { Server } from 'node:http';

const CONNECTIONS = 'net.server.socket';

/**
 * A plugin is not handed the HTTP server, and learns of it from its next connection.
 *
 * @param prepare Called with each connection's server, until it returns true for that one.
 */
export function onEachServer(prepare: (server: Server) => boolean, stopping: AbortSignal): void {
  const prepared = new WeakSet<Server>();
  function onConnection(message: unknown): void {
    const { server } = (message as { socket: { server?: Server } }).socket;
    if (server && !prepared.has(server) && prepare(server)) prepared.add(server);
  }
  subscribe(CONNECTIONS, onConnection);
  stopping.addEventListener('abort', () => unsubscribe(CONNECTIONS, onConnection));
}
