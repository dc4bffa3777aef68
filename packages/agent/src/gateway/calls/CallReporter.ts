import {
  brokerTypes,
  callPartOf,
  callReportName,
  CallReportSpec,
  CallRules,
  parseRecord,
  parseServiceKey,
  toRecord,
} from '@atoll/broker';
import { Call } from '../../probes/messages';
import { MemberContext } from '../../runtime/Agent';
import { Outcome, Routine } from '../../runtime/Routine';
import { mergeCalls } from './mergeCalls';

const INTERVAL_MS = 2_000;
/** A call is news when the last that was known is this much older. */
const PRECISION_MS = 30_000;

/**
 * Keeps in the broker when each project last called each service, from what the nodes tell. A standby
 * hears them too, and writes what it has once it is active. Without calls, it writes nothing.
 */
export class CallReporter {
  readonly #heard = new Map<
    string,
    { part: string; at: number; call: CallReportSpec['calls'][0] }
  >();
  readonly #behind = new Set<string>();
  readonly #routine: Routine;
  #services = new Set<string>();

  constructor(
    private readonly context: MemberContext,
    private readonly isActive: () => boolean,
  ) {
    this.#routine = new Routine('CallReport', context.log, () => this.#publish());
    this.#routine.wake();
  }

  /** A service's report is made before its first call, since its age says for how long there was none. */
  setRules(rules?: CallRules): void {
    const services = new Set(rules?.called.map(each => each.service));
    for (const service of services.difference(this.#services))
      this.#behind.add(callPartOf(service));
    this.#services = services;
  }

  hear(calls: Call[]): void {
    for (const { service, project, isRefused, agoMs } of calls) {
      const [key, at] = [`${service} ${project ?? ''} ${isRefused}`, Date.now() - agoMs];
      if (!this.#services.has(service) || at - (this.#heard.get(key)?.at ?? 0) < PRECISION_MS)
        continue;
      const time = { [isRefused ? 'refusedAt' : 'calledAt']: new Date(at).toISOString() };
      const part = callPartOf(service);
      this.#heard.set(key, { part, at, call: { ...parseServiceKey(service), project, ...time } });
      this.#behind.add(part);
    }
  }

  stop(): Promise<void> {
    return this.#routine.stop();
  }

  async #publish(): Promise<Outcome> {
    for (const part of this.isActive() ? [...this.#behind] : []) {
      this.#behind.delete(part);
      await this.#write(part).catch((error: unknown) => {
        this.#behind.add(part);
        throw error;
      });
    }
    return { requeueAfterMs: INTERVAL_MS };
  }

  async #write(part: string): Promise<void> {
    const { cluster, broker } = this.context;
    const name = { namespace: broker.namespace, name: callReportName(cluster, part) };
    const live = parseRecord(brokerTypes.calls, await broker.client.get(brokerTypes.calls, name));
    const heard = [...this.#heard.values()].flatMap(each => (each.part === part ? each.call : []));
    if (live && !heard.length) return;
    const since = live?.since ?? new Date().toISOString();
    const spec = { cluster, since, calls: mergeCalls([...(live?.calls ?? []), ...heard]) };
    await broker.client.apply(toRecord(brokerTypes.calls, name, spec), 'atoll-gateway');
  }
}
