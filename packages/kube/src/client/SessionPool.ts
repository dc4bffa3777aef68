import { once } from 'node:events';
import { ClientHttp2Session, ClientHttp2Stream, connect } from 'node:http2';
import { dial } from '../connection/dial';
import { KubeConnection } from '../connection/KubeConnection';
import { DialQueue } from './DialQueue';
import { endWhenSilent } from './endWhenSilent';

/** What an API server allows on one connection, unless it says less. */
const MAX_STREAMS = 100;

/** Servers that are down have a queue of their own, and so hold up no other. */
const QUEUES = { first: new DialQueue(), again: new DialQueue() };

/** A request's time runs while its dial waits, so work that can wait should not begin then. */
export const areDialsBackedUp = () => QUEUES.first.isBackedUp;

/** As many HTTP/2 connections to one server as its streams need, so that no watch starves a write. */
export class SessionPool {
  /** Of the certificate that the server last showed. */
  certificateExpiry?: Date;
  /** Each with the number of its open streams. */
  readonly #sessions = new Map<ClientHttp2Session, number>();
  #adding?: Promise<void>;
  #queue = QUEUES.first;
  #speaksHttp2 = true;
  #isClosed = false;

  constructor(private readonly connection: KubeConnection) {}

  /** Nothing if the server speaks only HTTP/1.1. */
  async open(
    request: (session: ClientHttp2Session) => ClientHttp2Stream,
  ): Promise<ClientHttp2Stream | undefined> {
    while (this.#speaksHttp2) {
      if (this.#isClosed) throw new Error('the connection was closed');
      const [session, streams = 0] = [...this.#sessions].find(hasRoom) ?? [];
      if (session) {
        const stream = request(session).on('close', () => this.#release(session));
        this.#sessions.set(session, streams + 1);
        return stream;
      }
      await (this.#adding ??= this.#queue
        .run(() => this.#add())
        .finally(() => (this.#adding = undefined)));
    }
    return undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.#endAll();
  }

  #endAll(error?: Error): void {
    for (const session of this.#sessions.keys()) session.destroy(error);
  }

  #release(session: ClientHttp2Session): void {
    const streams = this.#sessions.get(session);
    if (streams) this.#sessions.set(session, streams - 1);
  }

  async #add(): Promise<void> {
    if (this.#isClosed) return;
    this.#queue = QUEUES.again;
    const socket = await dial(this.connection, ['h2', 'http/1.1']);
    this.#queue = QUEUES.first;
    this.certificateExpiry = socket.getPeerX509Certificate()?.validToDate;
    this.#speaksHttp2 = socket.alpnProtocol === 'h2';
    if (this.#isClosed || !this.#speaksHttp2) return void socket.destroy();

    const session = connect(new URL(this.connection.server).origin, {
      createConnection: () => socket,
    });
    this.#sessions.set(session, MAX_STREAMS);
    // Every open stream gets the same error.
    session.on('error', () => {}).once('close', () => this.#sessions.delete(session));
    // One that the server has told to go away takes no ping, so it ends with its successor.
    endWhenSilent(session, error => this.#endAll(error));
    await Promise.race([once(session, 'remoteSettings'), once(session, 'close')]);
    if (session.destroyed || session.closed) throw new Error('the connection closed');
    this.#sessions.set(session, 0);
  }
}

function hasRoom([session, streams]: [ClientHttp2Session, number]): boolean {
  if (session.closed || session.destroyed) return false;
  return streams < Math.min(session.remoteSettings.maxConcurrentStreams || 1, MAX_STREAMS);
}
