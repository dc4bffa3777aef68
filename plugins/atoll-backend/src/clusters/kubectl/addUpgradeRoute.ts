import { IncomingMessage, Server, ServerResponse } from 'node:http';
import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import { PLUGIN_PATH } from '../pluginPath';
import { onEachServer } from '../webSockets/onEachServer';
import { AddWebSocketRoute } from '../webSockets/webSocketRoutes';
import { KubeGateway } from './KubeGateway';

const BASE = PLUGIN_PATH + API_PREFIX;
const ROUTE = '/clusters/upgrade';

const rerouted = new WeakMap<IncomingMessage, { url: string; protocol: string }>();

function reroute(request: IncomingMessage): void {
  const url = request.url?.startsWith(BASE) ? request.url.slice(BASE.length) : '';
  if (!/^\/clusters\/[^/]+\/kube\//.test(url)) return;
  rerouted.set(request, { url, protocol: request.headers.upgrade ?? '' });
  request.url = BASE + ROUTE;
  request.headers.upgrade = 'websocket';
}

/** Backstage behaves differently with more listeners than its own, so that one is wrapped. */
function prepare(server: Server): boolean {
  const listeners = server.rawListeners('upgrade') as ((...args: unknown[]) => void)[];
  server.removeAllListeners('upgrade');
  for (const listener of listeners) {
    server.on('upgrade', (request: IncomingMessage, ...rest: unknown[]) => {
      reroute(request);
      listener.call(server, request, ...rest);
    });
  }
  return listeners.length > 0;
}

/**
 * Serves exec, attach and port-forward. Backstage routes only WebSockets, and only by their exact path,
 * while these have a pod's name in it and may speak SPDY. So each is given a fixed path before Backstage
 * sees it.
 */
export function addUpgradeRoute(
  gateway: KubeGateway,
  addRoute: AddWebSocketRoute,
  stopping: AbortSignal,
): void {
  addRoute(API_PREFIX + ROUTE, async ({ request, head }) => {
    const { url = '', protocol = '' } = rerouted.get(request) ?? {};
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.once('finish', () => request.socket.destroySoon()).assignSocket(request.socket);
    await gateway
      .serve(url, { request, response, upgrade: { protocol, head } })
      .catch((error: unknown) => gateway.refuse(error, response));
  });
  onEachServer(prepare, stopping);
}
