import { brokerTypes, parseRecord, reportName, toRecord } from '@atoll/broker';
import { Applier } from '@atoll/kube';
import { Agent, MemberContext } from '../runtime/Agent';
import { Outcome, Routine } from '../runtime/Routine';
import { DiscoveryCaches } from './DiscoveryCaches';
import { Exporter } from './exports/Exporter';
import { Importer } from './imports/Importer';
import { DISCOVERY_MANAGER } from './labels';
import { WiringKeeper, WiringOptions } from './wiring/WiringKeeper';

export class Discovery implements Agent {
  readonly #caches: DiscoveryCaches;
  readonly #exporter: Exporter;
  readonly #importer: Importer;
  readonly #wiring: WiringKeeper;
  readonly #report: Routine;

  constructor(
    private readonly context: MemberContext,
    wiring: WiringOptions,
  ) {
    this.#report = new Routine('MemberReport', context.log, () => this.#publishReport());
    const { wake } = this.#report;
    this.#caches = new DiscoveryCaches(context);
    this.#exporter = new Exporter(context, this.#caches, wake);
    this.#importer = new Importer(context, this.#caches);
    this.#wiring = new WiringKeeper(context, wiring, this.#caches.local, wake);
    this.#caches.mirror.reports.onChange(wake);
    this.#caches.onRules(wake);
  }

  /** An export that fails shows on its ServiceExport, and DNS that is not wired in the report. */
  problem(): string | undefined {
    return this.#caches.problem() ?? this.#report.problem;
  }

  async stop(): Promise<void> {
    const parts = [this.#caches, this.#exporter, this.#importer, this.#wiring, this.#report];
    await Promise.all(parts.map(part => part.stop()));
  }

  async #publishReport(): Promise<Outcome | void> {
    const { cluster, broker } = this.context;
    const { mirror } = this.#caches;
    if (!mirror.clusterSet) return { waitingFor: "the hub's records" };
    const name = { namespace: broker.namespace, name: reportName(cluster) };
    const live = mirror.reports.get(name);
    const before = parseRecord(brokerTypes.report, live);
    const spec = {
      cluster,
      epoch: this.#exporter.publishedEpoch ?? before?.epoch,
      dns: this.#wiring.state ?? before?.dns ?? { wiring: 'unknown', problem: 'Not checked yet' },
    };
    const applier = new Applier(broker.client, DISCOVERY_MANAGER, 'report');
    await applier.ensure(toRecord(brokerTypes.report, name, spec), live);
  }
}
