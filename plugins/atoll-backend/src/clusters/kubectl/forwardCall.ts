import { Agent, IncomingMessage, ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { KubeConnection } from '@atoll/kube';
import { pickBy } from 'lodash';
import { Identity } from './identityOn';
import { KubeCall } from './parseKubeCall';

/** A pod can answer too, and must set no cookie for the portal. */
const RETURNED =
  /^(audit-id|content-(encoding|length|type)|etag|location|retry-after|sec-websocket-.*|upgrade|warning|x-stream-protocol-version)$/;

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** For exec, attach and port-forward: the protocol asked for, and what came behind the request. */
  upgrade?: { protocol: string; head: Buffer };
}

interface Route {
  connection: KubeConnection;
  agent: Agent;
  identity: Identity;
  signal: AbortSignal;
}

/** Node writes a header's characters as single bytes. */
const asBytes = (name: string) => Buffer.from(name).toString('latin1');

const returnedOf = ({ headersDistinct }: IncomingMessage) =>
  pickBy(headersDistinct, (_, name) => RETURNED.test(name));

/** Passes a call on, and its answer back. It settles when the answer begins. */
export function forwardCall(
  call: KubeCall,
  { request, response, upgrade }: Exchange,
  { connection: { server, token }, agent, identity, signal }: Route,
): Promise<void> {
  const { origin, pathname } = new URL(server);
  const onward = httpsRequest(origin, {
    ...{ agent, signal, method: request.method },
    path: pathname.replace(/\/$/, '') + call.path,
    headers: {
      ...call.headers,
      ...(upgrade && { connection: 'Upgrade', upgrade: upgrade.protocol, 'content-length': 0 }),
      // Node would send a DELETE's body with no length, and the server would take it for another request.
      ...(request.headers['transfer-encoding'] && !upgrade && { 'transfer-encoding': 'chunked' }),
      ...(token && { authorization: `Bearer ${token}` }),
      'impersonate-user': asBytes(identity.user),
      'impersonate-group': identity.groups.map(asBytes),
    },
  });
  if (upgrade) onward.end();
  else request.pipe(onward);

  return new Promise((resolve, reject) => {
    onward.on('error', reject).once('response', answer => {
      // That is about Atoll's token, and would make kubectl doubt the caller's.
      if (answer.statusCode === 401)
        return void onward.destroy(new Error("It refuses Atoll's token"));
      // Backstage's compression would delay a watch's events.
      const headers = { ...returnedOf(answer), 'cache-control': 'no-cache, no-transform, private' };
      response.writeHead(answer.statusCode ?? 502, headers);
      if (!answer.complete) response.flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
      resolve();
    });
    onward.once('upgrade', (answer, far, farHead) => {
      response.writeHead(101, { ...returnedOf(answer), connection: 'Upgrade' }).flushHeaders();
      const near = request.socket.setNoDelay();
      far.unshift(farHead);
      near.unshift(upgrade?.head ?? Buffer.alloc(0));
      pipeline(near, far, () => {});
      pipeline(far, near, () => near.destroySoon());
      signal.addEventListener('abort', () => far.destroy());
      resolve();
    });
  });
}
