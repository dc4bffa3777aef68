import { readFile } from 'node:fs/promises';
import { ClientHttp2Session, ClientHttp2Stream, connect } from 'node:http2';
import { TLSSocket } from 'node:tls';
import { KubeConnection } from '../connection/KubeConnection';
import { checkedLookup, refuseLinkLocal } from '../connection/linkLocal';
import { endWhenSilent } from './endWhenSilent';
import { messageOf } from './KubeError';

export interface TransportRequest {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** Carries all requests and watches to one API server on one HTTP/2 connection. */
export class Http2Transport {
  /** Of the certificate that the server last showed. */
  certificateExpiry?: Date;
  #session?: ClientHttp2Session;
  #closed = false;
  readonly #url: URL;

  constructor(private readonly connection: KubeConnection) {
    this.#url = new URL(connection.server);
  }

  /** Resolves when the headers arrive. Redirects are not followed. */
  async send(
    request: TransportRequest,
  ): Promise<{ status: number; warning?: string; body: ClientHttp2Stream }> {
    const { token, tokenFile } = this.connection;
    const bearer = tokenFile ? (await readFile(tokenFile, 'utf8')).trim() : token;
    const stream = this.#open().request(
      {
        ':method': request.method,
        ':path': this.#url.pathname.replace(/\/$/, '') + request.path,
        'user-agent': 'atoll',
        accept: 'application/json',
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...request.headers,
      },
      { signal: request.signal, endStream: request.body === undefined },
    );
    if (request.body !== undefined) stream.end(request.body);

    return new Promise((resolve, reject) => {
      const fail = (reason: string, cause?: unknown) =>
        reject(new Error(`Cannot reach ${this.#label}: ${reason}`, { cause }));
      const onClose = () => fail('the connection closed');
      stream.once('response', headers => {
        stream.off('close', onClose);
        resolve({ status: headers[':status'] ?? 0, warning: headers.warning, body: stream });
      });
      stream.on('error', (error: Error) =>
        fail(request.signal.aborted ? 'no answer in time' : messageOf(error.cause ?? error), error),
      );
      stream.once('close', onClose);
    });
  }

  close(): void {
    this.#closed = true;
    this.#session?.destroy();
  }

  get #label(): string {
    return this.connection.label ?? this.#url.origin;
  }

  #open(): ClientHttp2Session {
    if (this.#closed) throw new Error(`The connection to ${this.#label} was closed`);
    if (this.#session && !this.#session.closed && !this.#session.destroyed) return this.#session;

    const { ca, serverName, clientCertificate, clientKey } = this.connection;
    refuseLinkLocal(this.#url.hostname);
    const session = connect(this.#url.origin, {
      lookup: checkedLookup,
      ca,
      cert: clientCertificate,
      key: clientKey,
      ...(serverName && { servername: serverName }),
    });
    session.once('connect', (_, socket) => {
      this.certificateExpiry = (socket as TLSSocket).getPeerX509Certificate()?.validToDate;
    });
    // Every open stream gets the same error.
    session.on('error', () => {});

    endWhenSilent(session);

    this.#session = session;
    return session;
  }
}
