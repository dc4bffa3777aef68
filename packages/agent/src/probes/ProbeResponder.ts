import { createSocket, RemoteInfo } from 'node:dgram';
import { PROBE_PORT } from '@atoll/broker';
import { hashOf, isSame } from '@atoll/kube';
import { Call, Claim, decode, encode, Message, NodeReport, REPORT_BYTES } from './messages';

// Longer than the longest time between two probes.
const FORGET_MS = 3_000;

export interface ResponderOptions {
  node: string;
  port?: number;
  onReport?: (address: string, report: NodeReport) => void;
  onCalls?: (address: string, calls: Call[]) => void;
  onError: (error: Error) => void;
}

/** Answers probes for one gateway. */
export class ProbeResponder {
  readonly #socket = createSocket('udp4');
  readonly #askers = new Map<string, { probe: Message; from: RemoteInfo }>();
  readonly #timer = setInterval(() => this.#forget(), FORGET_MS);
  #earlierAskers = new Map<string, { probe: Message; from: RemoteInfo }>();

  constructor(
    private claim: Claim,
    { node, port = PROBE_PORT, onReport, onCalls, onError }: ResponderOptions,
  ) {
    const name = hashOf(node);
    this.#socket.on('error', onError).on('message', (datagram, from) => {
      const probe = decode(datagram);
      if (probe?.to !== name || probe.claim || !from.port) return;
      const isFromNode = datagram.length >= REPORT_BYTES;
      if (probe.calls) return isFromNode ? onCalls?.(from.address, probe.calls) : undefined;
      this.#askers.set(`${from.address}:${from.port}`, { probe, from });
      this.#answer(probe, from, datagram.length);
      if (probe.report && isFromNode) onReport?.(from.address, probe.report);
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

  #answer({ nonce, to }: Message, { port, address }: RemoteInfo, bytes?: number): void {
    this.#socket.send(encode({ nonce, to, claim: this.claim }, bytes), port, address, () => {});
  }

  #forget(): void {
    this.#earlierAskers = new Map(this.#askers);
    this.#askers.clear();
  }
}
