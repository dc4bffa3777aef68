import {
  brokerTypes,
  CallRules,
  membersWithoutProjects,
  NamedGrant,
  nextExpiryMs,
  parseGrants,
  parseRecords,
  RawRecord,
  routedCidr,
  serviceKey,
} from '@atoll/broker';
import { isSame, WatchCache } from '@atoll/kube';
import { DIRECTORIES, NFT_TABLES, REPAIR_INTERVAL_MS } from '../../kernel/layout';
import { NftTable } from '../../kernel/NftTable';
import { MemberContext, NodeContext } from '../../runtime/Agent';
import { RevocationWatch } from '../../runtime/RevocationWatch';
import { Outcome, Routine } from '../../runtime/Routine';
import { Saved } from '../../runtime/Saved';
import { MeshWatch } from '../MeshWatch';
import { BackendWatch } from './BackendWatch';
import { firewallRules } from './firewallRules';
import { ExportRecords, planOpenings } from './planOpenings';

const RECHECK_MS = 1_000;

type NamedRecords = Omit<ExportRecords, 'grants'> & { grants: NamedGrant[] };

/** Enforces `network: exports-only`. A flat set costs it no watch and no rule. */
export class Firewall {
  readonly #table = new NftTable(NFT_TABLES.exports);
  readonly #routines: Record<'records' | 'rules', Routine>;
  #caches?: Record<'grants' | 'services' | 'endpoints', WatchCache<RawRecord>>;
  /** So that a grant expires also after a restart without the broker. */
  readonly #saved = new Saved<NamedRecords>(`${DIRECTORIES.untilReboot}/exports.json`);
  #backends?: BackendWatch;
  #planned?: { records: ExportRecords; tooOld: string[]; until: number; rules: string };
  #enforced?: 'flat' | 'exports-only';

  constructor(
    private readonly context: MemberContext & NodeContext,
    private readonly mesh: MeshWatch,
    private readonly revocations: RevocationWatch,
    private readonly hooks: { onEnforced(): void; onOpenings(openings?: CallRules): void },
  ) {
    this.#routines = {
      records: new Routine('Exports', context.log, () => this.#readRecords()),
      rules: new Routine('Firewall', context.log, () => this.#syncRules()),
    };
    mesh.mirror.onRules(this.#routines.records.wake);
    revocations.onChange(() => this.#replan());
  }

  /** Until this, no tunnel may be set up. */
  get isInPlace(): boolean {
    return !this.#isWanted || this.#enforced === 'exports-only';
  }

  get droppedPackets(): number {
    return this.#table.counts.get('dropped')?.packets ?? 0;
  }

  get problem(): string | undefined {
    return this.#routines.rules.problem;
  }

  wake(): void {
    for (const routine of Object.values(this.#routines)) routine.wake();
  }

  async stop(): Promise<void> {
    await Promise.all(Object.values(this.#routines).map(routine => routine.stop()));
    this.#backends?.stop();
  }

  forget(): Promise<void> {
    return this.#saved.remove();
  }

  get #records(): NamedRecords | undefined {
    return this.#saved.value;
  }

  get #isWanted(): boolean {
    return this.mesh.view?.policy.network === 'exports-only';
  }

  /** Takes from the broker what it has, but for what it may only have lost. */
  async #readRecords(): Promise<Outcome | void> {
    const { mirror } = this.mesh;
    const set = mirror.clusterSet;
    if (!this.#isWanted || !set) return undefined;
    if (!this.#caches) {
      const { wake } = this.#routines.records;
      const [grants, services, endpoints] = [
        mirror.watch(brokerTypes.grant).onChange(wake),
        mirror.watch(brokerTypes.service).onChange(wake),
        mirror.watch(brokerTypes.endpoints).onChange(wake),
      ];
      this.#caches = { grants, services, endpoints };
      for (const cache of Object.values(this.#caches)) void cache.refresh();
    }
    if (!Object.values(this.#caches).every(cache => cache.synced)) return undefined;

    const awaited = <T extends { cluster: string }>(old: T[] = [], fresh: T[]) => [
      ...fresh.filter(
        each =>
          mirror.isComplete(each.cluster) || !old.some(other => other.cluster === each.cluster),
      ),
      ...old.filter(each => !mirror.isComplete(each.cluster)),
    ];
    const before = this.#records;
    const records = {
      ...set,
      grants: parseGrants(this.#caches.grants.items()),
      services: awaited(
        before?.services,
        parseRecords(brokerTypes.service, this.#caches.services.items()),
      ),
      endpoints: awaited(
        before?.endpoints,
        parseRecords(brokerTypes.endpoints, this.#caches.endpoints.items()),
      ),
    };
    const lists = ['members', 'grants', 'services', 'endpoints'] as const;
    const loses = lists.some(list => records[list].length < (before?.[list].length ?? 0));
    if (loses && !(await mirror.isIntact())) return { requeueAfterMs: RECHECK_MS };
    this.#saved.set(records);
    this.#routines.rules.wake();
  }

  async #syncRules(): Promise<Outcome | void> {
    if (!this.mesh.view) return undefined;
    const wanted = this.#isWanted ? 'exports-only' : 'flat';
    if (this.mesh.nodes.isPaused) return { requeueAfterMs: REPAIR_INTERVAL_MS };
    if (wanted === 'flat') {
      this.#backends?.stop();
      this.#backends = this.#planned = undefined;
      this.hooks.onOpenings(undefined);
      if (this.#enforced !== 'flat') await Promise.all([this.#table.remove(), this.forget()]);
      this.#enforced = wanted;
      return undefined;
    }

    this.#backends ??= new BackendWatch(this.context.local, key => {
      if (!key || this.#records?.services.some(each => serviceKey(each) === key)) this.#replan();
    });
    // With the records unknown, the last agent's rules stay. Without those, nothing gets in.
    if (this.#records || !(await this.#table.exists()))
      await this.#table.sync(this.#rules(), ['dropped']);
    if (this.#enforced !== wanted) {
      this.#enforced = wanted;
      this.hooks.onEnforced();
    }
    return {
      requeueAfterMs: Math.min(REPAIR_INTERVAL_MS, (this.#planned?.until ?? Infinity) - Date.now()),
    };
  }

  #replan(): void {
    this.#planned = undefined;
    this.#routines.rules.wake();
  }

  #rules(): string {
    const { cluster } = this.context;
    const [records, now] = [this.#records, Date.now()];
    const tooOld = membersWithoutProjects(this.mesh.view?.gateways ?? []);
    const rulesFor = (openings: CallRules) => {
      const remote = (records ?? this.mesh.view)?.members
        .filter(member => member.cluster !== cluster)
        .flatMap(member => member.podCidrs.map(cidr => routedCidr(member, cidr)));
      return firewallRules(openings, remote ?? []);
    };
    if (!records) return rulesFor({ served: [], called: [] });
    const planned = this.#planned;
    if (planned?.records === records && now < planned.until && isSame(planned.tooOld, tooOld))
      return planned.rules;

    const grants = this.revocations.applyTo(records.grants);
    const addressesOf = this.#backends?.addressesOf;
    const openings = planOpenings(cluster, { ...records, grants }, { now, tooOld, addressesOf });
    const until = now + (nextExpiryMs(grants, now) ?? Infinity);
    this.#planned = { records, tooOld, until, rules: rulesFor(openings) };
    this.hooks.onOpenings(openings);
    return this.#planned.rules;
  }
}
