import {
  brokerTypes,
  parseRecord,
  parseRecords,
  POLICY_NAME,
  PolicySpec,
  RawRecord,
  RecordType,
  reportName,
} from '@atoll/broker';
import { builtinTypes, WatchCache } from '@atoll/kube';
import { MemberContext } from './Agent';
import { CacheGroup } from './CacheGroup';
import { Outcome, Routine } from './Routine';

const RECHECK_MS = 1_000;

/** Tells one writer's claim to be complete from the same claim in another namespace's life. */
function claimOf(record: RawRecord | undefined): string | undefined {
  const epoch = (record?.spec as { epoch?: string } | undefined)?.epoch;
  return epoch && `${record?.metadata.uid} ${epoch}`;
}

/**
 * The broker's records, and whether one that is missing was withdrawn or only lost.
 *
 * The hub in its MeshPolicy, and each member in its MemberReport, names the UID of the broker's
 * namespace once all its records are there. Watches run independently, so such a claim counts only
 * after the records have been listed again. A namespace that is being deleted loses its records in
 * any order, so whoever is about to remove something asks `isIntact` first.
 */
export class BrokerMirror {
  readonly reports: WatchCache<RawRecord>;
  readonly members: WatchCache<RawRecord>;
  readonly #policies: WatchCache<RawRecord>;
  readonly #caches = new CacheGroup();
  readonly #records: WatchCache<RawRecord>[] = [];
  readonly #listeners = new Set<() => void>();
  readonly #routine: Routine;
  #trusted = new Set<string | undefined>();

  constructor(private readonly context: MemberContext) {
    const { client, namespace } = context.broker;
    this.#routine = new Routine('Broker', context.log, () => this.#verifyClaims());
    this.#policies = this.#caches.watch(client, brokerTypes.policy, { namespace });
    this.reports = this.#caches.watch(client, brokerTypes.report, { namespace });
    this.members = this.watch(brokerTypes.member);
    for (const cache of [this.#policies, this.reports]) cache.onChange(this.#routine.wake);
    for (const cache of [this.#policies, this.members]) cache.onObject(() => this.#notify());
  }

  watch(type: RecordType<unknown>, indexBy?: (record: RawRecord) => string) {
    const { client, namespace } = this.context.broker;
    const cache = this.#caches.watch(client, type, { namespace, indexBy, isLazy: true });
    this.#records.push(cache);
    return cache;
  }

  /** Called when the policy, the members or the trust in a writer may have changed. */
  onRules(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** `undefined` means unknown: the hub's records are not all there, or lack this cluster. */
  get clusterSet() {
    const policy = this.#trustedPolicy();
    const members = parseRecords(brokerTypes.member, this.members.items());
    const isMember = members.some(member => member.cluster === this.context.cluster);
    return policy && isMember ? { policy, members } : undefined;
  }

  /** Whether all of that member's exports are in the caches. */
  isComplete(cluster: string): boolean {
    const { namespace } = this.context.broker;
    return this.#trusted.has(claimOf(this.reports.get({ namespace, name: reportName(cluster) })));
  }

  /** Asks the broker whether its namespace is still the one that the records came from. */
  async isIntact(): Promise<boolean> {
    const epoch = await this.#liveEpoch().catch(() => undefined);
    return epoch !== undefined && epoch === this.#trustedPolicy()?.epoch;
  }

  /** Why the records may be behind the broker's. */
  get failure(): string | undefined {
    return this.#caches.failure();
  }

  problem(): string | undefined {
    const lacking = `The broker lacks the MeshMember ${this.context.cluster}`;
    return this.failure ?? this.#routine.problem ?? (this.clusterSet ? undefined : lacking);
  }

  async stop(): Promise<void> {
    this.#caches.stop();
    await this.#routine.stop();
  }

  #policyRecord(): RawRecord | undefined {
    return this.#policies.get({ namespace: this.context.broker.namespace, name: POLICY_NAME });
  }

  #trustedPolicy(): PolicySpec | undefined {
    const record = this.#policyRecord();
    return this.#trusted.has(claimOf(record)) ? parseRecord(brokerTypes.policy, record) : undefined;
  }

  async #liveEpoch(): Promise<string | undefined> {
    const { client, namespace } = this.context.broker;
    const live = await client.get(builtinTypes.namespace, { name: namespace });
    return live?.metadata.deletionTimestamp ? undefined : live?.metadata.uid;
  }

  async #verifyClaims(): Promise<Outcome | void> {
    const waiting = { waitingFor: "the hub's records", requeueAfterMs: RECHECK_MS };
    const epoch = parseRecord(brokerTypes.policy, this.#policyRecord())?.epoch;
    if (!epoch || !this.reports.synced) return waiting;
    const claims = [this.#policyRecord(), ...this.reports.items()]
      .map(claimOf)
      .filter(claim => claim?.endsWith(` ${epoch}`));
    if (claims.every(claim => this.#trusted.has(claim))) return undefined;

    if (epoch !== (await this.#liveEpoch())) return waiting;
    await Promise.all(this.#records.map(cache => cache.refresh()));
    this.#trusted = new Set(claims);
    this.#notify();
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
