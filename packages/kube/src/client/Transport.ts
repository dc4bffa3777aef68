import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { ClientHttp2Stream, constants } from 'node:http2';
import { request as httpsRequest } from 'node:https';
import { Readable } from 'node:stream';
import { DialAgent } from '../connection/dial';
import { KubeConnection } from '../connection/KubeConnection';
import { messageOf } from './KubeError';
import { SessionPool } from './SessionPool';

const MAX_RESENDS = 3;

export interface TransportRequest {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

const ignore = () => {};

function answerOn(stream: ClientHttp2Stream): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const onClose = () => reject(new Error('the connection closed'));
    stream.on('error', ignore).on('error', reject).on('close', onClose);
    stream.once('response', headers => {
      stream.off('error', reject).off('close', onClose);
      resolve({ status: headers[':status'] ?? 0, headers, body: stream });
    });
  });
}

/** For a wait that others share, and that goes on for them. */
function until<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(new Error('aborted'));
    signal.addEventListener('abort', onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

/** Carries all requests and watches to one API server, over HTTP/2 where that is spoken. */
export class Transport {
  readonly #url: URL;
  readonly #sessions: SessionPool;
  #agent?: DialAgent;
  #isClosed = false;

  constructor(private readonly connection: KubeConnection) {
    this.#url = new URL(connection.server);
    this.#sessions = new SessionPool(connection);
  }

  get certificateExpiry(): Date | undefined {
    return this.#sessions.certificateExpiry;
  }

  /** Resolves when the headers arrive. Redirects are not followed. */
  async send({ path, headers, ...request }: TransportRequest): Promise<Answer> {
    const { token, tokenFile, label = this.#url.origin } = this.connection;
    const bearer = tokenFile ? (await readFile(tokenFile, 'utf8')).trim() : token;
    if (this.#isClosed) throw new Error(`The connection to ${label} was closed`);
    try {
      return await this.#send({
        ...request,
        path: this.#url.pathname.replace(/\/$/, '') + path,
        headers: {
          'user-agent': 'atoll',
          accept: 'application/json',
          ...(bearer && { authorization: `Bearer ${bearer}` }),
          ...headers,
        },
      });
    } catch (error) {
      const cause = (error instanceof Error && error.cause) || error;
      const reason = request.signal.aborted ? 'no answer in time' : messageOf(cause);
      throw new Error(`Cannot reach ${label}: ${reason}`, { cause: error });
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#sessions.close();
    this.#agent?.destroy();
  }

  async #send(request: TransportRequest, resends = 0): Promise<Answer> {
    const { method, path, headers, body, signal } = request;
    signal.throwIfAborted();
    let answer: Promise<Answer> | undefined;
    const opening = this.#sessions.open(session => {
      signal.throwIfAborted();
      const stream = session.request(
        { ':method': method, ':path': path, ...headers },
        { signal, endStream: body === undefined },
      );
      (answer = answerOn(stream)).catch(ignore);
      return body === undefined ? stream : stream.end(body);
    });
    const stream = await until(signal, opening);
    if (!answer) return this.#sendHttp1(request);
    return answer.catch((error: unknown) => {
      // A server that is going away has not looked at such a request.
      if (stream?.rstCode !== constants.NGHTTP2_REFUSED_STREAM || resends >= MAX_RESENDS)
        throw error;
      return this.#send(request, resends + 1);
    });
  }

  async #sendHttp1({ body, headers, ...options }: TransportRequest): Promise<Answer> {
    const request = httpsRequest(this.#url.origin, {
      ...options,
      agent: (this.#agent ??= new DialAgent(this.connection)),
      headers: { ...headers, 'content-length': Buffer.byteLength(body ?? '') },
    });
    request.on('error', ignore).end(body);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return { status: response.statusCode ?? 0, headers: response.headers, body: response };
  }
}
