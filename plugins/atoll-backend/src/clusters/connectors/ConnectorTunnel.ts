import { ClientHttp2Session, connect } from 'node:http2';
import { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { endWhenSilent, toSocket } from '@atoll/kube';
import { createWebSocketStream, WebSocket } from 'ws';

const WINDOW_BYTES = 2 ** 20;
const MAX_ANSWER_LENGTH = 2 ** 17;
const ANSWER_TIMEOUT_MS = 15_000;

/**
 * The hub's end of a connector's WebSocket. The connector dialled, but inside it the hub is the
 * client, of HTTP/2: each CONNECT stream is one connection to the cluster's API server.
 */
export class ConnectorTunnel {
  readonly closed: Promise<void>;
  readonly #session: ClientHttp2Session;

  static async over(webSocket: WebSocket): Promise<ConnectorTunnel> {
    return new ConnectorTunnel(await toSocket(createWebSocketStream(webSocket)), webSocket);
  }

  private constructor(
    socket: Socket,
    private readonly webSocket: WebSocket,
  ) {
    const session = connect('http://connector', {
      createConnection: () => socket,
      settings: { initialWindowSize: WINDOW_BYTES, enablePush: false },
    });
    // Each stream gets the error too.
    session.on('error', () => {});
    session.once(
      'connect',
      () => session.destroyed || session.setLocalWindowSize(8 * WINDOW_BYTES),
    );
    endWhenSilent(session);
    this.#session = session;
    this.closed = new Promise<void>(resolve => session.once('close', resolve)).then(() =>
      this.close(),
    );
  }

  open(): Duplex {
    return this.#session.request({ ':method': 'CONNECT', ':authority': 'kubernetes' });
  }

  /** Talks to the connector itself. */
  async ask(path: '/credential' | '/accepted' | '/refused', body = ''): Promise<string> {
    const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
    const stream = this.#session.request({ ':method': 'POST', ':path': path }, { signal });
    let answer = '';
    for await (const chunk of stream.setEncoding('utf8').end(body)) {
      if ((answer += chunk as string).length > MAX_ANSWER_LENGTH)
        throw new Error('The connector answered with too much');
    }
    return answer;
  }

  close(): void {
    this.#session.destroy();
    this.webSocket.terminate();
  }
}
