import { Transport } from './respond';

const ID_BYTES = 2;
const MAX_BYTES = 8 * 2 ** 20;
const MAX_QUERY_BYTES = 512;
// Roughly what a map's entry and a buffer's header take.
const ENTRY_BYTES = 200;

type Responder = (message: Buffer, transport: Transport) => Buffer | undefined;

/**
 * Remembers encoded UDP replies by all of a query but its ID, which spares a repeated query the
 * decoding and encoding. It starts afresh when it is full, so no client can make it grow.
 */
export class ReplyCache {
  readonly #replies = new Map<string, string>();
  #bytes = 0;

  constructor(private readonly responder: Responder) {}

  readonly respond: Responder = (message, transport) => {
    if (transport !== 'udp' || message.length > MAX_QUERY_BYTES) {
      return this.responder(message, transport);
    }
    const key = message.toString('latin1', ID_BYTES);
    const known = this.#replies.get(key);
    if (known !== undefined) {
      const reply = Buffer.from(known, 'latin1');
      reply.writeUInt16BE(message.readUInt16BE(0));
      return reply;
    }
    const reply = this.responder(message, transport);
    if (!reply) return undefined;
    if (this.#bytes > MAX_BYTES) this.clear();
    // Strings, since a small buffer would keep its whole pool alive.
    this.#replies.set(key, reply.toString('latin1'));
    this.#bytes += key.length + reply.length + ENTRY_BYTES;
    return reply;
  };

  clear(): void {
    this.#replies.clear();
    this.#bytes = 0;
  }
}
