import { once } from 'node:events';
import { request as httpRequest, IncomingMessage } from 'node:http';
import { Agent, request as httpsRequest } from 'node:https';
import { connect as connectTcp, isIP, Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { connect, TLSSocket } from 'node:tls';
import { KubeConnection } from './KubeConnection';
import { checkedLookup, refuseLinkLocal } from './linkLocal';
import { proxyFor } from './proxyFor';
import { whenLate } from './whenLate';

const DIAL_TIMEOUT_MS = 15_000;
const KEEP_ALIVE_MS = 10_000;

async function throughProxy(proxy: URL, target: string, signal: AbortSignal): Promise<Socket> {
  refuseLinkLocal(proxy.hostname);
  const login = decodeURIComponent(`${proxy.username}:${proxy.password}`);
  const authorization = `Basic ${Buffer.from(login).toString('base64')}`;
  const request = (proxy.protocol === 'https:' ? httpsRequest : httpRequest)(proxy.origin, {
    ...{ method: 'CONNECT', path: target, agent: false, lookup: checkedLookup, signal },
    headers: { host: target, ...(proxy.username && { 'proxy-authorization': authorization }) },
  });
  const [{ statusCode, statusMessage }, socket] = (await once(request.end(), 'connect')) as [
    IncomingMessage,
    Socket,
  ];
  if (statusCode === 200) return socket.setNoDelay();
  socket.destroy();
  throw new Error(`the proxy ${proxy.host} answered ${statusCode} ${statusMessage}`);
}

/** Each try is from another port, and so is a new connection to the kernel too. */
async function redial(host: string, port: number, afterMs: number, signal: AbortSignal) {
  for (let waitMs = afterMs; ; waitMs += afterMs / 2) {
    const socket = connectTcp({ host, port, lookup: checkedLookup });
    const late = AbortSignal.timeout(waitMs);
    try {
      await once(socket, 'connect', { signal: AbortSignal.any([signal, late]) });
      return socket.setNoDelay();
    } catch (error) {
      socket.destroy();
      if (signal.aborted || !late.aborted) throw error;
    }
  }
}

/** A TLS connection to the server, through its proxy if it has one. */
export async function dial(connection: KubeConnection, protocols: string[]): Promise<TLSSocket> {
  const { server, ca, serverName, clientCertificate: cert, clientKey: key } = connection;
  const url = new URL(server);
  refuseLinkLocal(url.hostname);
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || 443)];
  const proxy = proxyFor(connection);
  const late = new AbortController();
  const { signal } = late;
  const cancel = whenLate(DIAL_TIMEOUT_MS, () => late.abort());
  let socket: TLSSocket | undefined;
  try {
    const { redialAfterMs } = connection;
    const direct = () => (redialAfterMs ? redial(host, port, redialAfterMs, signal) : undefined);
    socket = connect({
      ...{ host, port, ca, cert, key, lookup: checkedLookup, ALPNProtocols: protocols },
      socket: await (proxy ? throughProxy(proxy, `${url.hostname}:${port}`, signal) : direct()),
      servername: serverName || (isIP(host) ? undefined : host),
    });
    await once(socket, 'secureConnect', { signal });
    return socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
  } catch (error) {
    socket?.destroy();
    throw signal.aborted ? new Error('no answer in time') : error;
  } finally {
    cancel();
  }
}

/** For HTTP/1.1 and WebSockets. */
export class DialAgent extends Agent {
  constructor(private readonly connection: KubeConnection) {
    super({ keepAlive: true, timeout: 0 });
  }

  override createConnection(_: unknown, done: (error: Error | null, socket: Duplex) => void) {
    const fail = done as (error: unknown) => void;
    dial(this.connection, ['http/1.1']).then(socket => done(null, socket), fail);
    return undefined;
  }
}
