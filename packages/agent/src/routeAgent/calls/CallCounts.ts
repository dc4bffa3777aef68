import { CallRules, parseServiceKey } from '@atoll/broker';
import { Counter, Registry } from 'prom-client';
import { Call } from '../../probes/messages';

const RETELL_MS = 60_000;
/** The datagram may be lost. */
const REPEATS = 3;

interface Tally extends Omit<Call, 'agoMs'> {
  packets: number;
  at: number;
  told?: { at: number; of: number; repeats: number };
}

/** What the node's counters have shown of each project's calls to each service. */
export class CallCounts {
  readonly #tallies = new Map<string, Tally>();
  readonly #counted = { called: new Map<string, number>(), refused: new Map<string, number>() };
  #services = new Map<string, Set<string>>();

  constructor(private readonly projectOf: (number: string) => string | undefined) {}

  /** It forgets the services that can no longer be called from here. */
  setRules(parts: CallRules[]): void {
    const called = parts.flatMap(part => part.called);
    this.#services = new Map();
    for (const { service, targets } of called) {
      for (const target of targets)
        this.#services.set(target, (this.#services.get(target) ?? new Set<string>()).add(service));
    }
    const known = new Set(called.map(each => each.service));
    for (const [key, { service }] of this.#tallies)
      if (!known.has(service)) this.#tallies.delete(key);
  }

  /** @param elements Of the set of that name, each with its counter. */
  take(set: 'called' | 'refused', elements: string[], now: number): void {
    const before = this.#counted[set];
    this.#counted[set] = new Map();
    for (const element of elements) {
      const [, id = '', caller = '', target = '', count] =
        /^((\S+) \. (\S+ \. \d+ \. \d+)) .*packets (\d+)/.exec(element) ?? [];
      const [packets, earlier = 0] = [Number(count), before.get(id)];
      this.#counted[set].set(id, packets);
      // An element that has timed out counts from nothing again.
      const added = packets < earlier ? packets : packets - earlier;
      for (const service of (added && this.#services.get(target)) || []) {
        const key = `${set} ${caller} ${service}`;
        const known = this.#tallies.get(key);
        this.#tallies.set(key, {
          ...{ ...known, service, project: this.projectOf(caller), isRefused: set === 'refused' },
          ...{ packets: (known?.packets ?? 0) + added, at: now },
        });
      }
    }
  }

  /** What the gateways should hear now: a first call at once, and later ones once a minute. */
  due(now: number): Call[] {
    const calls = [];
    for (const tally of this.#tallies.values()) {
      const { service, project, isRefused, at, told } = tally;
      if (!told || (at > told.of && now - told.at >= RETELL_MS))
        tally.told = { at: now, of: at, repeats: REPEATS };
      if (!tally.told?.repeats) continue;
      tally.told.repeats--;
      calls.push({ service, project, isRefused, agoMs: Math.round(now - at) });
    }
    return calls;
  }

  metrics(): Promise<string> {
    const registry = new Registry();
    const packets = new Counter({
      name: 'atoll_call_packets_total',
      help: "Packets from this node to other members' services, by the caller's project",
      labelNames: ['service', 'service_namespace', 'project', 'verdict'],
      registers: [registry],
    });
    for (const { project = '', isRefused, ...tally } of this.#tallies.values()) {
      const { service, namespace } = parseServiceKey(tally.service);
      const verdict = isRefused ? 'refused' : 'admitted';
      packets.inc({ service, service_namespace: namespace, project, verdict }, tally.packets);
    }
    return registry.metrics();
  }
}
