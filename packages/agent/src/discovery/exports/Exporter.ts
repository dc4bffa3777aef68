import {
  brokerTypes,
  nextExpiryMs,
  parseRecords,
  parseServiceKey,
  RawRecord,
  serviceKeyOfRecord,
  toRecord,
} from '@atoll/broker';
import { Applier, isKubeError, messageOf, ServiceExport, WorkQueue, WorkResult } from '@atoll/kube';
import { countFailure } from '../../runtime/agentMetrics';
import { MemberContext } from '../../runtime/Agent';
import { changedConditions, condition, WantedCondition } from '../conditions';
import { DiscoveryCaches, keyOfSlice } from '../DiscoveryCaches';
import { earliest } from '../earliest';
import { DISCOVERY_MANAGER } from '../labels';
import { endpointsRecordName, keyOfObject, serviceRecordName } from '../names';
import { ExportPlan, planExport } from './planExport';

const RECHECK_MS = 1_000;

/** Publishes this cluster's ServiceExports to the broker. */
export class Exporter {
  /** The life of the broker's namespace in which every export has been published once. */
  publishedEpoch?: string;
  readonly #queue: WorkQueue;
  #round?: { epoch?: string; pending: Set<string> };

  constructor(
    private readonly context: MemberContext,
    private readonly caches: DiscoveryCaches,
    private readonly onPublished: () => void,
  ) {
    this.#queue = new WorkQueue({
      work: key => this.#work(key),
      onError: (key, error) => {
        countFailure();
        context.log.warn(`Cannot export ${key}: ${messageOf(error)}`);
      },
      maxRetryMs: 5_000,
    });
    const add = (key?: string) => key && caches.synced && this.#queue.add(key);
    const { local, broker } = caches;
    local.exports.onObject(object => add(keyOfObject(object)));
    local.services.onObject(object => add(keyOfObject(object)));
    local.slices.onObject(slice => add(keyOfSlice(slice)));
    for (const cache of [broker.grants, broker.services, broker.endpoints]) {
      cache.onObject(record => add(serviceKeyOfRecord(record)));
    }
    caches.newNodes.onChange(() => local.exports.items().map(keyOfObject).forEach(add));
    caches.onRules(() => {
      // The records show the exports that were deleted while this agent was down.
      const records = [...broker.services.items(), ...broker.endpoints.items()];
      records.filter(this.#isOwn).map(serviceKeyOfRecord).forEach(add);
      const keys = local.exports.items().map(keyOfObject);
      keys.forEach(add);
      const epoch = caches.mirror.clusterSet?.policy.epoch;
      if (epoch && epoch !== this.#round?.epoch) {
        this.#round = { epoch, pending: new Set(keys) };
        this.#tick(this.#round);
      }
    });
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  readonly #isOwn = ({ metadata }: RawRecord) =>
    metadata.name.startsWith(`${this.context.cluster}.`);

  #tick(round: { epoch?: string; pending: Set<string> } | undefined, key = ''): void {
    round?.pending.delete(key);
    if (!round || round !== this.#round || round.pending.size) return;
    if (this.publishedEpoch === round.epoch) return;
    this.publishedEpoch = round.epoch;
    this.onPublished();
  }

  async #work(key: string): Promise<WorkResult | void> {
    const round = this.caches.mirror.clusterSet && this.#round;
    try {
      const result = await this.#reconcile(key);
      this.#tick(round, key);
      return result;
    } catch (error) {
      // A record that the broker will never take must not keep all the others in doubt.
      if ([400, 413, 422].some(code => isKubeError(error, code))) this.#tick(round, key);
      throw error;
    }
  }

  async #reconcile(key: string): Promise<WorkResult | void> {
    const { local, broker } = this.caches;
    const { namespace, service: name } = parseServiceKey(key);
    const serviceExport = local.exports.get({ namespace, name });
    const published = broker.services.indexed(key);
    const existing = [...published, ...broker.endpoints.indexed(key)].filter(this.#isOwn);
    const rules = (serviceExport ?? existing[0]) && this.caches.rulesFor(key);
    if (!rules) return undefined;

    const applier = new Applier(this.context.broker.client, DISCOVERY_MANAGER, `export/${key}`, [
      broker.services,
      broker.endpoints,
    ]);
    if (!serviceExport || serviceExport.metadata.deletionTimestamp) {
      await applier.sync([], existing);
      return { requeueAfterMs: applier.resumeAfterMs };
    }

    const plan = planExport({
      cluster: this.context.cluster,
      serviceExport,
      service: local.services.get({ namespace, name }),
      slices: this.caches.ownSlices(key),
      unroutedNodes: this.caches.newNodes.unrouted,
      published: parseRecords(brokerTypes.service, published),
      rules,
    });
    // A broker that is being deleted loses its grants too, and that revokes nothing.
    const wasReady = serviceExport.status?.conditions?.some(each => each.reason === 'Exported');
    const lostGrant = wasReady && rules.policy.exports === 'approval' && !rules.grants.length;
    if (lostGrant && !(await this.caches.mirror.isIntact())) return { requeueAfterMs: RECHECK_MS };
    try {
      await applier.sync(this.#recordsOf(plan), existing);
    } catch (error) {
      const failed = condition('Ready', false, 'Failed', messageOf(error));
      const conditions = plan.conditions.map(each => (each.type === 'Ready' ? failed : each));
      await this.#report(serviceExport, conditions);
      throw error;
    }
    await this.#report(serviceExport, plan.conditions);
    return {
      requeueAfterMs: earliest(nextExpiryMs(rules.grants, rules.now), applier.resumeAfterMs),
    };
  }

  /** Endpoints come first, so that a name never resolves before it leads anywhere. */
  #recordsOf({ service, endpoints }: ExportPlan): RawRecord[] {
    if (!service) return [];
    const { cluster, broker } = this.context;
    const named = (name: string) => ({ namespace: broker.namespace, name });
    return [
      ...[...endpoints].map(([slice, spec]) =>
        toRecord(brokerTypes.endpoints, named(endpointsRecordName(cluster, spec, slice)), spec),
      ),
      toRecord(brokerTypes.service, named(serviceRecordName(cluster, service)), service),
    ];
  }

  async #report(live: ServiceExport, wanted: WantedCondition[]): Promise<void> {
    const conditions = changedConditions(wanted, live);
    if (!conditions) return;
    const { apiVersion, kind } = live;
    const { namespace, name } = live.metadata;
    const update = { apiVersion, kind, metadata: { namespace, name }, status: { conditions } };
    await this.context.local.apply(update, DISCOVERY_MANAGER, 'status');
  }
}
