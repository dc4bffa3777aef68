import { IncomingMessage } from 'node:http';
import { Duplex } from 'node:stream';
import { HttpRouterService } from '@backstage/backend-plugin-api';
import { PLUGIN_PATH } from '../pluginPath';
import { onEachServer } from './onEachServer';
import { turnAway } from './turnAway';

type Handler = (upgrade: {
  request: IncomingMessage;
  socket: Duplex;
  head: Buffer;
}) => Promise<void>;

/** Serves the WebSockets at one exact path of the plugin. The handler checks who calls. */
export type AddWebSocketRoute = (path: string, handler: Handler) => void;

const isAtolls = ({ url = '' }: IncomingMessage) => url.startsWith(`${PLUGIN_PATH}/`);

/** Backstage routes WebSockets since 1.57. Before that, each plugin listens on the server. */
export function webSocketRoutes(
  httpRouter: Partial<Pick<HttpRouterService, 'addWebSocketHandler'>>,
  stopping: AbortSignal,
): AddWebSocketRoute {
  if (httpRouter.addWebSocketHandler) {
    return (path, handler) =>
      httpRouter.addWebSocketHandler?.({ path, authPolicy: 'unauthenticated', handler });
  }

  const handlers = new Map<string, Handler>();
  const sockets = new Set<Duplex>();
  function serve(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (!isAtolls(request)) return;
    sockets.add(socket.on('error', () => socket.destroy()));
    socket.once('close', () => sockets.delete(socket));
    const handler = handlers.get(request.url?.slice(PLUGIN_PATH.length).split('?')[0] ?? '');
    if (stopping.aborted) turnAway(socket, '503 Service Unavailable');
    else if (handler) handler({ request, socket, head }).catch(() => socket.destroy());
    else turnAway(socket, '404 Not Found');
  }
  onEachServer(server => {
    server.on('upgrade', serve);
    // Other plugins take their first upgrade as a plain request, which it is only while nobody listens.
    return Reflect.set(
      server,
      'shouldUpgradeCallback',
      (request: IncomingMessage) => isAtolls(request) || server.listenerCount('upgrade') > 1,
    );
  }, stopping);
  stopping.addEventListener('abort', () => sockets.forEach(socket => socket.destroy()));
  return (path, handler) => void handlers.set(path, handler);
}
