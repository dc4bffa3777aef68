import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { hostname } from 'node:os';
import { Knex } from 'knex';
import { LeaseRecords } from './LeaseRecords';
import { planShare } from './planShare';
import { Term } from './Term';

/** A holder stops this much sooner, since clocks differ in their rate. */
const MARGIN_MS = 100;

/** A replica's lease on one shard. The database refuses writes under an earlier `fence`. */
export interface Lease {
  shard: number;
  fence: number;
}

export class LeaseLostError extends Error {
  override readonly name = 'LeaseLostError';

  constructor() {
    super('Another replica has taken this work over');
  }
}

interface OwnLease extends Lease {
  users: number;
}

/**
 * The shards that this replica holds. It judges another's silence by its own clock, so the clocks
 * need not agree, and it counts no time in which it could not ask the database itself.
 */
export class ShardLeases {
  readonly events = new EventEmitter<{
    gain: [Set<number>];
    loss: [];
    round: [];
    /** It has taken the shards of a replica that was silent. */
    eviction: [{ host: string; pid: string; writer: string }];
    /** Another has taken its own. */
    evicted: [];
  }>().setMaxListeners(0);
  readonly #leased = new Map<number, OwnLease>();
  /** Each replica's last beat, and when this one first saw that. */
  readonly #seen = new Map<string, { beat: number; at: number }>();
  #name?: string;
  #validUntil = -Infinity;
  /** The replicas among which it has its even share. Until they change, shards need not be read. */
  #evenAmong?: string;
  #doubt = new AbortController();
  #hasRivals = false;
  #hasEnded = false;

  /**
   * @param isAlone No other replica can use the database, and the leases never run out.
   * @param writer Whoever evicts this replica learns it, to end the write that it may hang in.
   */
  constructor(
    private readonly records: LeaseRecords,
    private readonly isAlone: boolean,
    private readonly writer: string,
    private readonly term = new Term(),
    private readonly now = () => performance.now(),
  ) {}

  get count(): number {
    return this.#leased.size;
  }

  get hasRivals(): boolean {
    return this.#hasRivals;
  }

  get isSettled(): boolean {
    return this.isAlone && this.#evenAmong !== undefined;
  }

  all(): Lease[] {
    return [...this.#leased.values()];
  }

  /** The shards that no other replica can have now. */
  inForce(): Set<number> {
    return new Set(this.#hasRunOut() ? [] : this.#leased.keys());
  }

  of(shard: number): Lease | undefined {
    return this.#leased.get(shard);
  }

  has(lease: Lease): boolean {
    return this.#leased.get(lease.shard) === lease;
  }

  /** For a lease that is in use. It aborts when another replica may have the shard. */
  signalOf(lease: Lease): AbortSignal {
    return this.has(lease) ? this.#doubt.signal : AbortSignal.abort(new LeaseLostError());
  }

  /** Runs `work` if this replica holds the shard, and does not give that away meanwhile. */
  async use<T>(shard: number, work: (lease: Lease) => Promise<T>): Promise<T | undefined> {
    const ownLease = this.#leased.get(shard);
    if (!ownLease) return undefined;
    ownLease.users++;
    try {
      return await work(ownLease);
    } finally {
      ownLease.users--;
    }
  }

  /** Resolves at a moment when no other replica can have the shard. A lease that has run out may yet be renewed. */
  async confirm(lease: Lease): Promise<void> {
    while (this.has(lease) && this.#hasRunOut()) await once(this.events, 'round');
    if (!this.has(lease)) throw new LeaseLostError();
  }

  /** For a transaction of the store. Only an eviction takes a shard that is in use. */
  async confirmIn(transaction: Knex, lease: Lease): Promise<void> {
    const isMember = this.isAlone || (await this.records.has(this.#name ?? '', transaction));
    if (!isMember || !this.has(lease)) throw new LeaseLostError();
  }

  /** Ends the work that cannot ask before each of its writes, if the leases have run out. */
  checkTerm(): void {
    if (this.#hasRivals && this.#hasRunOut()) this.#raiseDoubt();
  }

  /** Renews the leases, evicts the replicas that are silent, and moves towards an even share. */
  async round(): Promise<void> {
    try {
      const name = await this.#renew();
      await this.#share(name, await this.#livingReplicas(name));
    } catch (error) {
      this.#seen.clear();
      throw error;
    } finally {
      this.events.emit('round');
    }
  }

  /** Stops all work for good. The others get the shards with `leave`, or when the term is over. */
  end(): void {
    this.#hasEnded = true;
    this.#dropAll();
  }

  /** The next round joins again, under another name. */
  async leave(): Promise<void> {
    this.#dropAll();
    const name = this.#name;
    this.#name = undefined;
    if (name) await this.records.evict({ name });
  }

  async #renew(): Promise<string> {
    const sentAt = this.now();
    if (this.#hasRunOut()) this.#seen.clear();
    const term = this.term.next(sentAt);
    const validUntil = sentAt + term - MARGIN_MS;
    // A shorter term applies as soon as the others can see it, even if its answer never comes.
    this.#validUntil = Math.min(this.#validUntil, validUntil);
    let name = this.#name;
    if (!name || !(await this.records.beat(name, term))) {
      if (name) {
        this.#dropAll();
        this.events.emit('evicted');
      }
      this.#name = name = `${hostname()} ${process.pid} ${randomUUID()} ${this.writer}`;
      await this.records.join(name, term);
    }
    this.#validUntil = validUntil;
    return name;
  }

  async #livingReplicas(self: string): Promise<string[]> {
    const askedAt = this.now();
    const beats = await this.records.beats();
    for (const [name, { beat, term }] of beats) {
      if (name === self) continue;
      const seen = this.#seen.get(name);
      const isSilent = seen?.beat === beat && askedAt - seen.at >= term;
      if (seen?.beat !== beat) this.#seen.set(name, { beat, at: this.now() });
      if ((isSilent || this.isAlone) && (await this.records.evict({ name, beat }))) {
        beats.delete(name);
        const [host = '', pid = '', , writer = ''] = name.split(' ');
        if (isSilent) this.events.emit('eviction', { host, pid, writer });
      }
    }
    for (const name of this.#seen.keys()) if (!beats.has(name)) this.#seen.delete(name);
    this.#hasRivals = beats.size > 1;
    return [...beats.keys()].sort();
  }

  async #share(self: string, replicas: string[]): Promise<void> {
    if (this.#evenAmong === replicas.join()) return;
    this.#evenAmong = undefined;
    const rows = await this.records.shards();
    // A holder that joined after the replicas were read would seem to be gone.
    if ([...(await this.records.beats()).keys()].sort().join() !== replicas.join()) return;
    // Only a database that has lost writes disagrees.
    const isConfirmed = ({ shard, fence }: Lease) =>
      rows[shard]?.holder === self && rows[shard].fence === fence;
    if (!this.all().every(isConfirmed)) this.#dropAll();
    const { take, give, isEven } = planShare({
      self,
      replicas,
      holders: rows.map(row => row.holder),
      isBusy: shard => Boolean(this.#leased.get(shard)?.users),
    });
    if (give.length || take.length) {
      this.term.expectMove(this.now());
      if (!this.term.coversMove) return;
    }
    if (give.length) {
      for (const shard of give) this.#leased.delete(shard);
      this.events.emit('loss');
      await this.records.give(self, give);
    }
    if (take.length)
      await this.records.take(
        self,
        take.flatMap(shard => rows[shard] ?? []),
      );

    // The database says what is leased, since the answer to an earlier round may have been lost.
    const current = isEven ? rows : await this.records.shards();
    if (self !== this.#name || this.#hasEnded) return;
    const gained = current.filter(({ id, holder }) => holder === self && !this.#leased.has(id));
    for (const { id: shard, fence } of gained) this.#leased.set(shard, { shard, fence, users: 0 });
    if (isEven) this.#evenAmong = replicas.join();
    if (gained.length) this.events.emit('gain', new Set(gained.map(row => row.id)));
  }

  #dropAll(): void {
    this.#leased.clear();
    this.#evenAmong = undefined;
    this.#raiseDoubt();
    this.events.emit('loss');
    this.events.emit('round');
  }

  #hasRunOut(): boolean {
    return !this.isAlone && this.now() >= this.#validUntil;
  }

  #raiseDoubt(): void {
    this.#doubt.abort(new LeaseLostError());
    this.#doubt = new AbortController();
  }
}
