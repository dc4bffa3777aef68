import { hashOf, LeaderLease, messageOf } from '@atoll/kube';
import { DIRECTORIES } from '../../kernel/layout';
import { Call, Claim, NodeReport } from '../../probes/messages';
import { Prober } from '../../probes/Prober';
import { ProbeResponder } from '../../probes/ProbeResponder';
import { ClusterContext, NodeContext } from '../../runtime/Agent';
import { NodeFacts } from '../../runtime/NodeWatch';
import { Saved } from '../../runtime/Saved';
import { Sibling, wantsLease } from './wantsLease';

const LEASE = { name: 'atoll-gateway', durationSeconds: 5 };
// Only standbys probe this often, and only the active gateway. They tell all others when they miss it.
const WATCH_ROUND_MS = 40;

export interface ElectionHooks {
  fitness(): Pick<Claim, 'ready' | 'willing' | 'reach'>;
  /** The highest term in the broker's records of this cluster's other gateways. */
  publishedTerm(): number;
  onChange(): void;
  onReport: (address: string, report: NodeReport) => void;
  onCalls: (address: string, calls: Call[]) => void;
}

/**
 * Decides among a cluster's gateways which one is active, and tells all who probe. Traffic leaves a
 * dead gateway without it; it makes sure that the traffic does not go back.
 */
export class Election {
  readonly #prober = new Prober(() => this.update());
  #watch?: { prober: Prober; node: string };
  /** An agent that restarts goes on with its node's term, even with the API server away. */
  readonly #term = new Saved<number>(`${DIRECTORIES.untilReboot}/term.json`);
  #running?: { lease: LeaderLease; responder: ProbeResponder };
  #siblings: NodeFacts[] = [];
  #behindSince?: number;
  #ballot = '';

  constructor(
    private readonly context: ClusterContext & NodeContext,
    private readonly hooks: ElectionHooks,
  ) {}

  /** The term while it holds the Lease. */
  get term(): number | undefined {
    return this.#running?.lease.term;
  }

  /** False until the Lease has been read. */
  get isSettled(): boolean {
    return Boolean(this.#running?.lease.settled);
  }

  /** Whether the traffic is another gateway's, or no other could take it. */
  get isDispensable(): boolean {
    return !this.#term.value || !this.#readSiblings().some(each => each.claim?.ready);
  }

  /** The siblings that are not known to be off. */
  get reachable(): string[] {
    return this.#readSiblings().flatMap(each => (each.isReachable ? each.node : []));
  }

  setSiblings(nodes: NodeFacts[]): void {
    this.#siblings = nodes.filter(each => each.isGateway && each.name !== this.context.node);
    this.#prober.setTargets(
      this.#siblings.map(({ name, address }) => ({ key: name, node: name, address })),
    );
  }

  /** Until this, the gateway is silent, and others go by its kernel's answers. */
  start(): void {
    if (this.#running) return;
    const { local, namespace, node, log } = this.context;
    const responder = new ProbeResponder(this.#claim(), {
      node,
      onReport: this.hooks.onReport,
      onCalls: this.hooks.onCalls,
      onError: error => log.error(`Cannot answer probes: ${error.message}`),
    });
    const lease = new LeaderLease(local, {
      ...LEASE,
      namespace,
      identity: node,
      highestOtherTerm: () => Math.max(this.hooks.publishedTerm(), this.#siblingTerm()),
      wants: holder => {
        const behindMs = performance.now() - (this.#behindSince ?? Infinity);
        return wantsLease(
          { node, claim: this.#claim(), siblings: this.#readSiblings(), behindMs },
          holder,
        );
      },
      onChange: () => {
        log.info({ term: lease.term }, lease.term ? 'Active' : 'Standing by');
        this.update();
        this.hooks.onChange();
      },
      onError: error => log.warn(`Lease: ${messageOf(error)}`),
    });
    this.#running = { lease, responder };
  }

  /** Call it when the gateway's fitness may have changed. */
  update(): void {
    if (!this.#running) return;
    // One that gives up the Lease keeps its term until it hears a higher one, so no gap opens.
    const kept = this.#term.value ?? 0;
    this.#term.set(this.term ?? (this.#siblingTerm() > kept ? 0 : kept));
    this.#watchActive();

    const claim = this.#claim();
    const siblings = this.#readSiblings();
    const isBehind = siblings.some(each => each.claim && each.claim.reach > claim.reach);
    this.#behindSince = isBehind ? (this.#behindSince ?? performance.now()) : undefined;
    this.#running.responder.announce(claim);

    const ballot = JSON.stringify([claim, siblings.map(each => [each.isReachable, each.claim])]);
    if (ballot !== this.#ballot) this.#running.lease.wake();
    this.#ballot = ballot;
  }

  /** The node goes on forwarding, and the next agent on it takes up the same term. */
  async stop({ isFinal }: { isFinal: boolean }): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    this.#prober.stop();
    this.#watch?.prober.stop();
    running?.responder.stop();
    await running?.lease.stop({ handOver: isFinal });
    if (isFinal) await this.#term.remove();
  }

  #watchActive(): void {
    const termOf = ({ name }: NodeFacts) => {
      const { isReachable, claim } = this.#prober.of(name);
      return (isReachable && claim?.term) || 0;
    };
    const [active] = this.#siblings
      .filter(each => termOf(each) > (this.#term.value ?? 0))
      .sort((a, b) => termOf(b) - termOf(a));
    if (active?.name === this.#watch?.node) return;
    this.#watch?.prober.stop();
    this.#watch = undefined;
    if (!active) return;
    const { name: node, address } = active;
    this.#watch = { node, prober: new Prober(() => this.update(), { roundMs: WATCH_ROUND_MS }) };
    this.#watch.prober.setTargets([{ key: node, node, address }]);
  }

  #claim(): Claim {
    const watch = this.#watch;
    return {
      ...this.hooks.fitness(),
      term: this.#term.value ?? 0,
      holdsLease: this.term !== undefined,
      misses: watch?.prober.of(watch.node).isMissed ? hashOf(watch.node) : undefined,
    };
  }

  #siblingTerm(): number {
    return Math.max(0, ...this.#siblings.map(({ name }) => this.#prober.of(name).claim?.term ?? 0));
  }

  #readSiblings(): Sibling[] {
    return this.#siblings.map(({ name }) => {
      const { isReachable, isAnswering, claim, silentMs } = this.#prober.of(name);
      return { node: name, isReachable, claim: isAnswering ? claim : undefined, silentMs };
    });
  }
}
