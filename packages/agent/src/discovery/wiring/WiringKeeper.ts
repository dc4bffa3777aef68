import { isIP } from 'node:net';
import { ReportSpec } from '@atoll/broker';
import {
  describeObject,
  EndpointSlice,
  isSame,
  messageOf,
  pausedForMs,
  Service,
  WatchCache,
} from '@atoll/kube';
import { ClusterContext } from '../../runtime/Agent';
import { Outcome, Routine } from '../../runtime/Routine';
import { applyWiringEdit } from './applyWiringEdit';
import { DNS_SERVICE, DnsConfig } from './DnsConfig';
import { DnsConfigWatch } from './DnsConfigWatch';
import { explainOutage } from './explainOutage';
import { planWiring, Wiring, WiringEdit } from './planWiring';

const RETRY_MS = 1_000;
// With 1.5 s for each query, an outage shows within 10 s of the last cached answer's end.
const RECHECK_MS = { working: 2_000, broken: 500 };
const MISSES_OF_AN_OUTAGE = 3;

export interface WiringOptions {
  wiring: Wiring;
  zoneResolves(server?: string): Promise<boolean>;
}

/**
 * Keeps the cluster's DNS sending `clusterset.local` to Atoll's DNS, and checks that it does. These
 * are two routines, so that a repair never waits for a query to time out.
 */
export class WiringKeeper {
  state?: ReportSpec['dns'];
  readonly #config: DnsConfigWatch;
  readonly #wire: Routine;
  readonly #check: Routine;
  #last?: { wiring: string; address: string; config?: DnsConfig; unwired?: string };
  #misses = 0;
  #hasResolved = false;

  constructor(
    private readonly context: ClusterContext,
    private readonly options: WiringOptions,
    private readonly caches: { services: WatchCache<Service>; slices: WatchCache<EndpointSlice> },
    private readonly onState: () => void,
  ) {
    this.#wire = new Routine('DNS wiring', context.log, () => this.#keepWired());
    this.#check = new Routine('DNS check', context.log, () => this.#checkZone());
    const { wake } = this.#wire;
    this.#config = new DnsConfigWatch(context.local, caches.services, wake);
    caches.services.onObject(({ metadata }) => metadata.name === DNS_SERVICE && wake());
  }

  async stop(): Promise<void> {
    this.#config.stop();
    await Promise.all([this.#wire.stop(), this.#check.stop()]);
  }

  async #keepWired(): Promise<Outcome> {
    const { namespace } = this.context;
    const address = this.caches.services.get({ namespace, name: DNS_SERVICE })?.spec?.clusterIP;
    if (!address || !isIP(address)) return { waitingFor: `the Service ${DNS_SERVICE}` };
    const config = this.#config.read();
    if (!config && !this.#config.failure()) return { waitingFor: "the cluster's DNS settings" };

    const plan = config && planWiring(this.options.wiring, config, address);
    const trouble = plan ? await this.#edit(plan.edits, config) : this.#config.failure();
    const unwired = trouble ? `The zone is not wired: ${trouble}`.slice(0, 1000) : plan?.todo;
    // Waking it each time would hurry the queries that must miss before an outage is reported.
    if (!this.#last) this.#check.wake();
    this.#last = { wiring: plan?.wiring ?? 'unknown', address, config, unwired };
    return { requeueAfterMs: trouble ? RETRY_MS : undefined };
  }

  /** Gives the first reason why an edit was not made. */
  async #edit(edits: WiringEdit[], config: DnsConfig): Promise<string | undefined> {
    let trouble: string | undefined;
    for (const edit of edits) {
      // After a removal that failed, CoreDNS could get the zone twice. It reads no stub domain.
      if (trouble && edit.place !== 'kubeDns') continue;
      const live = config[edit.place];
      try {
        if (live && pausedForMs(live)) throw new Error(`${describeObject(live)} is paused`);
        await applyWiringEdit(this.context.local, edit, live);
        this.#hasResolved = false;
      } catch (error) {
        trouble ??= messageOf(error);
      }
    }
    return trouble;
  }

  async #checkZone(): Promise<Outcome> {
    const works = await this.options.zoneResolves();
    this.#misses = works ? 0 : this.#misses + 1;
    this.#hasResolved ||= works;
    if (this.#last && (works || this.#misses >= MISSES_OF_AN_OUTAGE)) {
      const { wiring, ...facts } = this.#last;
      const state = { wiring, problem: works ? undefined : await this.#explain(facts) };
      if (!isSame(state, this.state)) {
        this.state = state;
        this.onState();
      }
    }
    return { requeueAfterMs: works ? RECHECK_MS.working : RECHECK_MS.broken };
  }

  async #explain(facts: {
    address: string;
    config?: DnsConfig;
    unwired?: string;
  }): Promise<string> {
    // Two go at once, so that one lost query does not put the blame on Atoll's DNS.
    const answers = await Promise.all([0, 1].map(() => this.options.zoneResolves(facts.address)));
    return explainOutage({
      ...facts,
      namespace: this.context.namespace,
      slices: this.caches.slices.items(),
      answersDirectly: answers.includes(true),
      hasResolved: this.#hasResolved,
    });
  }
}
