import {
  clusterKind,
  isReady,
  outageOf,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';

/** What the hub tells Prometheus. The registry is its own, since the process is the adopter's. */
export class HubMetrics {
  isLeading = false;
  readonly #registry = new Registry();
  readonly #passes = new Counter({
    name: 'atoll_reconciles_total',
    help: 'Passes of the reconcilers',
    labelNames: ['kind', 'outcome'],
    registers: [this.#registry],
  });
  readonly #durations = new Histogram({
    name: 'atoll_reconcile_duration_seconds',
    help: 'How long a pass took',
    labelNames: ['kind'],
    buckets: [0.01, 0.1, 1, 10, 60],
    registers: [this.#registry],
  });

  constructor(
    private readonly store: Store,
    private readonly kinds: KindRegistry,
  ) {}

  async measure<T>(kind: string, pass: () => Promise<T>): Promise<T> {
    const end = this.#durations.startTimer({ kind });
    let outcome = 'failure';
    try {
      const result = await pass();
      outcome = 'success';
      return result;
    } finally {
      end();
      this.#passes.inc({ kind, outcome });
    }
  }

  async text(): Promise<string> {
    return Registry.merge([this.#registry, await this.#readStore()]).metrics();
  }

  async #readStore(): Promise<Registry> {
    const registry = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]) =>
      new Gauge({ name: `atoll_${name}`, help, labelNames, registers: [registry] });

    gauge('leader', 'Whether this replica is the one that reconciles').set(Number(this.isLeading));
    const counts = gauge(
      'resources',
      'Resources by their Ready condition',
      'kind',
      'ready',
      'reason',
    );
    for (const { kind } of this.kinds.all()) {
      for (const resource of await this.store.list(kind)) {
        const reason = readyCondition(resource)?.reason ?? '';
        counts.inc({ kind: kind.kind, ready: String(isReady(resource)), reason });
      }
    }

    // Many setups give every series a label `cluster` of their own.
    const reachable = gauge('cluster_reachable', 'Whether the hub can use it', 'name');
    const expiry = gauge(
      'cluster_certificate_expiry_timestamp_seconds',
      "When its API server's certificate or authority ends",
      'name',
    );
    const tunnel = gauge(
      'cluster_tunnel_up',
      'As its active gateway last said',
      'name',
      'remote_cluster',
    );
    for (const cluster of await this.store.list(clusterKind)) {
      const { name, deletionTimestamp } = cluster.metadata;
      const { identity, certificateExpiresAt, mesh } = cluster.status;
      if (!identity || deletionTimestamp) continue;
      reachable.set({ name }, Number(!outageOf(cluster)));
      if (certificateExpiresAt) expiry.set({ name }, Date.parse(certificateExpiresAt) / 1000);
      for (const { cluster: remote_cluster, state } of mesh?.connections ?? []) {
        tunnel.set({ name, remote_cluster }, Number(state === 'Connected'));
      }
    }
    return registry;
  }
}
