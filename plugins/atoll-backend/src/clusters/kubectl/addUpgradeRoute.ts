import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { EventEmitter } from 'node:events';
import { IncomingMessage, ServerResponse } from 'node:http';
import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import { HttpRouterService } from '@backstage/backend-plugin-api';
import { KubeGateway } from './KubeGateway';

const BASE = `/api/atoll${API_PREFIX}`;
const ROUTE = '/clusters/upgrade';
const CONNECTIONS = 'net.server.socket';

const rerouted = new WeakMap<IncomingMessage, { url: string; protocol: string }>();
const prepared = new WeakSet<EventEmitter>();

function reroute(request: IncomingMessage): void {
  const url = request.url?.startsWith(BASE) ? request.url.slice(BASE.length) : '';
  if (!/^\/clusters\/[^/]+\/kube\//.test(url)) return;
  rerouted.set(request, { url, protocol: request.headers.upgrade ?? '' });
  request.url = BASE + ROUTE;
  request.headers.upgrade = 'websocket';
}

/** Backstage behaves differently with more listeners than its own, so that one is wrapped. */
function prepare(message: unknown): void {
  const { server } = (message as { socket: { server?: EventEmitter } }).socket;
  if (!server?.listenerCount('upgrade') || prepared.has(server)) return;
  prepared.add(server);
  const listeners = server.rawListeners('upgrade') as ((...args: unknown[]) => void)[];
  server.removeAllListeners('upgrade');
  for (const listener of listeners) {
    server.on('upgrade', (request: IncomingMessage, ...rest: unknown[]) => {
      reroute(request);
      listener.call(server, request, ...rest);
    });
  }
}

/**
 * Serves exec, attach and port-forward. Backstage routes only WebSockets, and only by their exact path,
 * while these have a pod's name in it and may speak SPDY. So each is given a fixed path before Backstage
 * sees it. A plugin is not handed the server, and learns of it from its next connection.
 */
export function addUpgradeRoute(
  gateway: KubeGateway,
  httpRouter: HttpRouterService,
  stopping: AbortSignal,
): void {
  httpRouter.addWebSocketHandler({
    path: API_PREFIX + ROUTE,
    // The gateway asks for the sign-in.
    authPolicy: 'unauthenticated',
    async handler({ request, head }) {
      const { url = '', protocol = '' } = rerouted.get(request) ?? {};
      const response = new ServerResponse(request);
      response.shouldKeepAlive = false;
      response.once('finish', () => request.socket.destroySoon()).assignSocket(request.socket);
      await gateway
        .serve(url, { request, response, upgrade: { protocol, head } })
        .catch((error: unknown) => gateway.refuse(error, response));
    },
  });
  const onConnection = (message: unknown) => prepare(message);
  subscribe(CONNECTIONS, onConnection);
  stopping.addEventListener('abort', () => unsubscribe(CONNECTIONS, onConnection));
}
