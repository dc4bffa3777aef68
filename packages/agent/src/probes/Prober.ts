import { randomBytes } from 'node:crypto';
import { createSocket, Socket } from 'node:dgram';
import { connect } from 'node:net';
import { PROBE_PORT } from '@atoll/broker';
import { hashOf } from '@atoll/kube';
import { Liveness, ROUND_MS } from './Liveness';
import {
  Call,
  CALLS_AT_ONCE,
  decode,
  encode,
  NodeReport,
  REPORT_BYTES,
  UDP_IP_HEADER_BYTES,
} from './messages';

const ANSWER_ROUNDS = 12;
const KNOCK_TIMEOUT_MS = 1_000;
const SIZE_ROUNDS = 4;
const SIZES = [8000, 4000, 1500, 1400, 1380, 1360, 1340, 1320, 1300, 1280, 1240, 1200, 1100, 1000];

export interface ProbeTarget {
  /** With another key, all that is known of it is forgotten. */
  key: string;
  node: string;
  address: string;
  /** With this, the largest packet that gets through is looked for too. */
  maxSize?: number;
}

interface Sent {
  liveness: Liveness;
  round: number;
  size?: number;
  /** Missing once it has been answered. */
  at?: number;
}

export interface ProberOptions {
  /** The address to send from, where the routes' own choice will not do. */
  localAddress?: string;
  roundMs?: number;
  /** Goes along with every probe. */
  report?: () => NodeReport;
}

/** Probes gateways, by default four times a second. */
export class Prober {
  /** Why it cannot send. It tries again in each round. */
  problem?: string;
  #socket: Socket;
  readonly #sent = new Map<string, Sent>();
  readonly #timer: NodeJS.Timeout;
  #targets = new Map<string, ProbeTarget & { liveness: Liveness }>();
  #reported = '';
  #isStopped = false;

  /** @param onChange Called when any reachability, claim or MTU has changed. */
  constructor(
    private readonly onChange: () => void,
    private readonly options: ProberOptions = {},
  ) {
    this.#socket = this.#open();
    this.#timer = setInterval(() => this.#round(), options.roundMs ?? ROUND_MS).unref();
  }

  setTargets(targets: ProbeTarget[]): void {
    if (this.#isStopped) return;
    const before = this.#targets;
    this.#targets = new Map(
      targets.map(each => [each.key, { ...each, liveness: this.of(each.key) }]),
    );
    for (const target of this.#targets.values()) if (!before.has(target.key)) this.#send(target);
  }

  of(key: string): Liveness {
    return this.#targets.get(key)?.liveness ?? new Liveness();
  }

  /** Sends them to every target, and expects no answer. */
  tell(all: Call[]): void {
    for (let at = 0; at < all.length; at += CALLS_AT_ONCE) {
      const calls = all.slice(at, at + CALLS_AT_ONCE);
      for (const { node, address } of this.#targets.values()) {
        const datagram = encode({ nonce: '', to: hashOf(node), calls }, REPORT_BYTES);
        this.#socket.send(datagram, PROBE_PORT, address, () => {});
      }
    }
  }

  stop(): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    clearInterval(this.#timer);
    this.#targets.clear();
    this.#socket.close();
  }

  #open(): Socket {
    const { localAddress: address } = this.options;
    return createSocket('udp4')
      .on('message', datagram => this.#receive(datagram))
      .on('listening', () => (this.problem = undefined))
      .on('error', error => (this.problem = `Cannot send probes: ${error.message}`))
      .bind({ address })
      .unref();
  }

  #round(): void {
    if (this.problem) {
      this.#socket.close();
      this.#socket = this.#open();
    }
    for (const [nonce, { liveness, round }] of this.#sent) {
      const isOrphan = this.#sent.size > 100 * (this.#targets.size + 1);
      if (liveness.round - round > ANSWER_ROUNDS || isOrphan) this.#sent.delete(nonce);
    }
    for (const target of this.#targets.values()) {
      const { liveness, maxSize } = target;
      liveness.nextRound();
      this.#send(target);
      if (liveness.needsKnock) this.#knock(target.address, liveness);
      // A path that drops large packets often drops the ICMP that would say so.
      if (!maxSize || !liveness.isAnswering || (liveness.mtu && liveness.round % SIZE_ROUNDS))
        continue;
      const smaller = liveness.hasCarried(maxSize, SIZE_ROUNDS)
        ? []
        : SIZES.filter(each => each < maxSize);
      for (const size of [maxSize, ...smaller]) this.#send(target, size);
    }
    this.#report();
  }

  #send({ node, address, liveness }: ProbeTarget & { liveness: Liveness }, size?: number): void {
    const nonce = randomBytes(12).toString('hex');
    this.#sent.set(nonce, { liveness, round: liveness.round, size, at: performance.now() });
    const report = this.options.report?.();
    const bytes = size ? size - UDP_IP_HEADER_BYTES : report && REPORT_BYTES;
    this.#socket.send(
      encode({ nonce, to: hashOf(node), report }, bytes),
      PROBE_PORT,
      address,
      () => {},
    );
  }

  /** Nothing listens there for TCP, so a refusal is the kernel's own answer. */
  #knock(host: string, liveness: Liveness): void {
    const { localAddress } = this.options;
    const socket = connect({
      host,
      port: PROBE_PORT,
      localAddress,
      timeout: KNOCK_TIMEOUT_MS,
    }).unref();
    socket.on('timeout', () => socket.destroy()).on('connect', () => socket.destroy());
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ECONNREFUSED') liveness.onKnock();
    });
  }

  #receive(datagram: Buffer): void {
    const { nonce = '', claim } = decode(datagram) ?? {};
    const sent = this.#sent.get(nonce);
    if (!sent || !claim) return;
    const { liveness, round, size, at } = sent;
    const before = JSON.stringify([liveness.isReachable, liveness.claim]);
    if (size && at) liveness.onSize(size);
    liveness.onAnswer(claim, {
      round,
      roundTripMs: at && !size ? performance.now() - at : undefined,
    });
    sent.at = undefined;
    if (before !== JSON.stringify([true, claim])) this.#report();
  }

  #report(): void {
    const state = JSON.stringify(
      [...this.#targets.values()].map(({ liveness: { isReachable, isAnswering, claim, mtu } }) => [
        isReachable,
        isAnswering,
        claim,
        mtu,
      ]),
    );
    if (state === this.#reported) return;
    this.#reported = state;
    this.onChange();
  }
}
