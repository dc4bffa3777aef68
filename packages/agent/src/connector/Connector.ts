import { once } from 'node:events';
import { IncomingHttpHeaders, performServerHandshake, ServerHttp2Stream } from 'node:http2';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { backoffMs, DialAgent, endWhenSilent, messageOf, toSocket } from '@atoll/kube';
import { createWebSocketStream, WebSocket } from 'ws';
import { Agent } from '../runtime/Agent';
import { ConnectorSettings } from './readConnectorSettings';

const MAX_RETRY_MS = 4_000;
const WINDOW_BYTES = 2 ** 20;

/** Dials the hub and stays connected. Whatever the hub asks for, it gets only this cluster's API server. */
export class Connector implements Agent {
  #problem: string | undefined = 'Dialling the hub';
  #refusal?: string;
  #hasVerdict = false;
  #socket?: WebSocket;
  readonly #stopped = new AbortController();
  readonly #loop: Promise<void>;

  constructor(private readonly settings: ConnectorSettings) {
    this.#loop = this.#run();
  }

  problem(): string | undefined {
    return this.#problem && (this.#refusal ?? this.#problem);
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#socket?.terminate();
    await this.#loop;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        await this.#serve();
        if (!this.#problem) failures = 1;
        this.#problem ??= 'The tunnel closed';
      } catch (error) {
        const isUnknown = messageOf(error).endsWith(' 401');
        if (isUnknown) await this.#giveUpJoining();
        this.#problem = isUnknown
          ? 'The hub does not know this connector, and its join command is used, revoked or expired'
          : `Cannot reach the hub at ${this.settings.hubUrl}: ${messageOf(error)}`;
      }
      await delay(backoffMs(failures, MAX_RETRY_MS), undefined, { signal }).catch(() => {});
    }
  }

  /** Whatever the hub has answered, the rights that were lent for joining are no longer needed. */
  async #giveUpJoining(): Promise<void> {
    if (this.#hasVerdict) return;
    this.#hasVerdict = await this.settings.dropRights().then(
      () => true,
      () => false,
    );
  }

  async #serve(): Promise<void> {
    const { hubUrl, hubCa: ca, proxyUrl, key, joinToken } = this.settings;
    const socket = new WebSocket(`${hubUrl}/api/atoll/v1alpha1/tunnel`, {
      headers: { 'x-atoll-key': key, 'x-atoll-join-token': this.#hasVerdict ? '' : joinToken },
      agent: hubUrl.startsWith('https:')
        ? new DialAgent({ server: hubUrl, ca, proxyUrl })
        : undefined,
      handshakeTimeout: 10_000,
      maxPayload: WINDOW_BYTES,
    });
    this.#socket = socket;
    // Made before the socket opens, since the hub speaks first.
    const stream = createWebSocketStream(socket).on('error', () => {});
    await once(socket, 'open');

    const session = performServerHandshake(await toSocket(stream), {
      settings: { initialWindowSize: WINDOW_BYTES },
    });
    session.on('error', () => {});
    session.on('stream', (each, headers) => {
      this.#answer(
        each.on('error', () => {}),
        headers,
      ).catch(() => each.destroy());
    });
    endWhenSilent(session);
    await new Promise(resolve => session.once('close', resolve));
    socket.terminate();
  }

  async #answer(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    stream.respond();
    if (headers[':method'] === 'CONNECT') {
      const server = connect({ ...this.settings.apiServer, noDelay: true });
      pipeline(stream, server, stream, () => server.destroy());
      return;
    }
    const path = headers[':path'];
    if (path === '/refused')
      this.#refusal = `The hub refused to let it join: ${await text(stream)}`;
    if (path !== '/credential') await this.#giveUpJoining();
    if (path === '/accepted') this.#problem = undefined;
    stream
      .resume()
      .end(path === '/credential' ? JSON.stringify(await this.settings.credential()) : '');
  }
}
