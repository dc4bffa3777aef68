import { randomBytes } from 'node:crypto';
import { createSocket, Socket } from 'node:dgram';
import { connect } from 'node:net';
import { setImmediate as afterInput, setTimeout as delay } from 'node:timers/promises';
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
const DOUBT = { tries: 4, everyMs: 50 };
/** With more targets than this, those that are steady take turns, at worst every eighth round. */
const TURNS = { targets: 25, mostRounds: 8 };
const ROUNDS_UNTIL_NEW_PORT = 2;
const SIZE_ROUNDS = 4;
const SIZES = [8000, 4000, 1500, 1400, 1380, 1360, 1340, 1320, 1300, 1280, 1240, 1200, 1100, 1000];

export interface ProbeTarget {
  /** With another key, all that is known of it is forgotten. */
  key: string;
  node: string;
  address: string;
  /** Another than the probes' own. Such a target is not knocked on. */
  port?: number;
  /** Only a gateway of the same cluster is heard when it misses this one. */
  cluster?: string;
  /** What another prober has found out. */
  liveness?: Liveness;
  /** With this, the largest packet that gets through is looked for too. */
  maxSize?: number;
}

interface Target extends ProbeTarget {
  liveness: Liveness;
  /** As probes name it. */
  to: string;
}

interface Sent {
  target: Target;
  round: number;
  size?: number;
  /** Missing once it has been answered. */
  at?: number;
}

export interface ProberOptions {
  /** The address to send from, where the routes' own choice will not do. */
  localAddress?: string;
  localPort?: number;
  roundMs?: number;
  /** While nothing answers, it keeps moving to a new port, which starts a new flow in every conntrack table. */
  changesPort?: boolean;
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
  #targets = new Map<string, Target>();
  #rounds = 0;
  #silentRounds = 0;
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
      targets.map(each => {
        const { liveness = each.liveness ?? new Liveness(), to = hashOf(each.node) } =
          before.get(each.key) ?? {};
        return [each.key, { ...each, liveness, to }];
      }),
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
      for (const { to, address } of this.#targets.values()) {
        const datagram = encode({ nonce: '', to, calls }, REPORT_BYTES);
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
    const { localAddress: address, localPort: port } = this.options;
    return createSocket('udp4')
      .on('message', datagram => this.#receive(datagram))
      .on('listening', () => (this.problem = undefined))
      .on('error', error => (this.problem = `Cannot send probes: ${error.message}`))
      .bind({ address, port })
      .unref();
  }

  #round(): void {
    const isSilent =
      this.options.changesPort &&
      this.#targets.size > 0 &&
      ![...this.#targets.values()].some(each => each.liveness.hasAnsweredLastProbe);
    this.#silentRounds = isSilent ? this.#silentRounds + 1 : 0;
    if (this.problem || this.#silentRounds >= ROUNDS_UNTIL_NEW_PORT) {
      this.#silentRounds = 0;
      this.#socket.close();
      this.#socket = this.#open();
    }
    for (const [nonce, { target, round }] of this.#sent) {
      const isOrphan = this.#sent.size > 100 * (this.#targets.size + 1);
      if (target.liveness.round - round > ANSWER_ROUNDS || isOrphan) this.#sent.delete(nonce);
    }
    const stride = Math.min(Math.ceil(this.#targets.size / TURNS.targets), TURNS.mostRounds);
    let turn = this.#rounds++;
    for (const target of this.#targets.values()) {
      const { liveness, maxSize } = target;
      const isDue = turn++ % stride === 0;
      if (!isDue && liveness.hasAnsweredLastProbe) continue;
      liveness.nextRound();
      if (!isDue && !liveness.isReachable) continue;
      this.#send(target);
      if (liveness.needsKnock) this.#knock(target);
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

  /** A sibling's word only makes the prober look sooner, since the sibling may be the one that is cut off. */
  async #checkDoubt(target: Target): Promise<void> {
    const { liveness } = target;
    if (!liveness.isConfirmed || liveness.isDoubted) return;
    liveness.isDoubted = true;
    const tries = DOUBT.tries + Math.round((liveness.roundTripMs ?? 0) / DOUBT.everyMs);
    for (let n = 0; n < tries && liveness.isDoubted; n++) {
      this.#send(target);
      this.#knock(target);
      await delay(DOUBT.everyMs);
      await afterInput();
      if (this.#isStopped) return;
    }
    liveness.confirmDoubt();
    this.#report();
  }

  #send(target: Target, size?: number): void {
    const { to, address, port = PROBE_PORT, liveness } = target;
    const nonce = randomBytes(12).toString('hex');
    this.#sent.set(nonce, { target, round: liveness.round, size, at: performance.now() });
    const report = this.options.report?.();
    const bytes = size ? size - UDP_IP_HEADER_BYTES : report && REPORT_BYTES;
    this.#socket.send(encode({ nonce, to, report }, bytes), port, address, () => {});
  }

  /** Nothing listens there for TCP, so a refusal is the kernel's own answer. */
  #knock({ address: host, port, liveness }: Target): void {
    const { localAddress, localPort } = this.options;
    // It would take another way than the probes.
    if (port ?? localPort) return;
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
    const { target, round, size, at } = sent;
    const { liveness } = target;
    if (claim.misses && claim.misses !== liveness.claim?.misses) {
      const missed = [...this.#targets.values()].find(
        each => each.to === claim.misses && each.cluster === target.cluster,
      );
      if (missed) void this.#checkDoubt(missed);
    }
    const before = JSON.stringify([liveness.isAnswering && !liveness.isMissed, liveness.claim]);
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
      [...this.#targets.values()].map(({ liveness }) => [
        liveness.isReachable,
        liveness.isAnswering,
        liveness.isMissed,
        liveness.claim,
        liveness.mtu,
      ]),
    );
    if (state === this.#reported) return;
    this.#reported = state;
    this.onChange();
  }
}
