import { createSocket, RemoteInfo } from 'node:dgram';
import { hashOf, isSame } from '@atoll/kube';
import { Claim, decode, encode, Message } from './messages';

const FORGET_MS = 2_000;

/** Answers probes for one gateway. */
export class ProbeResponder {
  readonly #socket = createSocket('udp4');
  readonly #askers = new Map<string, { probe: Message; from: RemoteInfo }>();
  readonly #timer = setInterval(() => this.#forget(), FORGET_MS);
  #earlierAskers = new Map<string, { probe: Message; from: RemoteInfo }>();

  constructor(
    private claim: Claim,
    { node, port, onError }: { node: string; port: number; onError: (error: Error) => void },
  ) {
    const name = hashOf(node);
    this.#socket.on('error', onError).on('message', (datagram, from) => {
      const probe = decode(datagram);
      if (probe?.to !== name || probe.claim || !from.port) return;
      this.#askers.set(`${from.address}:${from.port}`, { probe, from });
      this.#answer(probe, from, datagram.length);
    });
    this.#socket.bind(port);
  }

  /** Those who asked lately hear of a change at once, which is what makes a handover quick. */
  announce(claim: Claim): void {
    if (isSame(claim, this.claim)) return;
    this.claim = claim;
    for (const { probe, from } of new Map([...this.#earlierAskers, ...this.#askers]).values()) {
      this.#answer(probe, from);
    }
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#socket.close();
  }

  #answer(probe: Message, { port, address }: RemoteInfo, bytes?: number): void {
    this.#socket.send(encode({ ...probe, claim: this.claim }, bytes), port, address, () => {});
  }

  #forget(): void {
    this.#earlierAskers = new Map(this.#askers);
    this.#askers.clear();
  }
}
