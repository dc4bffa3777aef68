import {
  clusterKind,
  isReady,
  outageOf,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { countBy } from 'lodash';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { KindRegistry } from '../kinds/KindRegistry';
import { ShardLeases } from '../shards/ShardLeases';
import { shardOf, SHARDS } from '../shards/shardOf';
import { Store } from '../store/Store';

/** What the hub tells Prometheus. The registry is its own, since the process is the adopter's. */
export class HubMetrics {
  /** By side, what this replica has taken over and not yet looked at. */
  readonly backlogs = new Map<'planner' | 'worker', () => number>();
  readonly #registry = new Registry();
  readonly #passes = new Counter({
    name: 'atoll_reconciles_total',
    help: 'Passes of the planners',
    labelNames: ['kind', 'outcome'],
    registers: [this.#registry],
  });
  readonly tasks = new Counter({
    name: 'atoll_tasks_total',
    help: "Runs of the workers' tasks",
    labelNames: ['task', 'outcome'],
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
    private readonly leases: ShardLeases,
  ) {
    const evictions = new Counter({
      name: 'atoll_evictions_total',
      help: 'Silent replicas whose shards this one has freed',
      registers: [this.#registry],
    });
    leases.events.on('eviction', () => evictions.inc());
  }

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

    const shards = this.leases.inForce();
    gauge(
      'leader',
      'It is 1 on one replica, to pick one copy of the gauges that all of them give',
    ).set(Number(shards.has(0)));
    gauge('shards', `How many of the ${SHARDS} shards this replica holds`).set(shards.size);
    const backlog = gauge('backlog', 'What it has taken over, and has yet to look at', 'side');
    for (const [side, count] of this.backlogs) backlog.set({ side }, count());
    const counts = gauge(
      'resources',
      'Resources by their Ready condition',
      'kind',
      'ready',
      'reason',
    );
    for (const { kind } of this.kinds.all()) {
      const all = this.store.cache.list(kind.kind);
      for (const [reason, alike] of Map.groupBy(all, each => readyCondition(each)?.reason ?? ''))
        for (const [ready, count] of Object.entries(countBy(alike, isReady)))
          counts.set({ kind: kind.kind, ready, reason }, count);
    }

    // Many setups give every series a label `cluster` of their own.
    const reachable = gauge('cluster_reachable', 'Whether the hub can use it', 'name');
    const worker = gauge('cluster_worker', 'It is 1 on the replica that works on it', 'name');
    const expiry = gauge(
      'cluster_certificate_expiry_timestamp_seconds',
      "When its API server's certificate or authority ends",
      'name',
    );
    const tunnel = gauge(
      'cluster_tunnel_up',
      'As the gateways at its two ends last said',
      'name',
      'remote_cluster',
    );
    for (const cluster of await this.store.list(clusterKind)) {
      const { name, deletionTimestamp } = cluster.metadata;
      const { identity, certificateExpiresAt, mesh } = cluster.status;
      if (shards.has(shardOf(name))) worker.set({ name }, 1);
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
