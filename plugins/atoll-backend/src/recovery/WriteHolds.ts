import { randomUUID } from 'node:crypto';
import { Recovery, recoveryKind, THE_RECOVERY } from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { memoize } from 'lodash';
import { KindRegistry } from '../kinds/KindRegistry';
import { IntentWriter } from '../resources/IntentWriter';
import { batched } from '../store/batched';
import { RunRow } from '../store/rows';
import { Store } from '../store/Store';
import { HUB_ACTOR } from '../store/StoreTransaction';
import { judgeMark, readMark, writeMark } from './revisionMark';

const MAX_REFUSED = 500;
/** Refused work is tried again sooner than this, for as long as it is wanted. */
const REFUSAL_LIFE_MS = 45_000;

export class WriteHeldError extends ConflictError {
  constructor() {
    super(
      'Atoll holds its writes to this cluster, which has seen more than the database has. A platform admin can review that with "atollctl describe recovery hub"',
    );
  }
}

/**
 * Before a write, it marks the cluster with the revision that the write comes from. It refuses while
 * that cluster's mark is later than the database.
 */
export class WriteHolds {
  /** By cluster, the changes that this replica has refused, and when it last did. */
  readonly #refused = new Map<string, Map<string, number>>();
  /** Of each cluster that was not ahead: the revision in its mark. */
  #marks = new WeakMap<KubeClient, number>();
  #run?: Promise<unknown>;
  readonly #turns = new WeakMap<KubeClient, Promise<unknown>>();

  readonly #runs = batched((names: string[]) =>
    Promise.all(names.map(memoize(name => this.#readRuns(name)))),
  );

  private constructor(
    private readonly store: Store,
    private readonly registry: KindRegistry,
  ) {}

  static async open(store: Store, registry: KindRegistry): Promise<WriteHolds> {
    const holds = new WriteHolds(store, registry);
    await holds.#beginRun();
    store.cache.events.on('rewind', () => {
      holds.#marks = new WeakMap();
      holds.#run = undefined;
      holds.#beginRun().catch(() => {});
    });
    store.cache.events.on('change', ({ before, after }) => {
      if (before?.kind === recoveryKind.kind && !after) holds.#refused.clear();
    });
    return holds;
  }

  /** The changes that wait for the end of a cluster's hold. */
  heldOn(cluster: string): string[] {
    const changes = [...(this.#refused.get(cluster) ?? [])];
    return changes.flatMap(([what, at]) => (Date.now() - at > REFUSAL_LIFE_MS ? [] : what));
  }

  /** Starts a hold if the cluster is ahead. It asks a cluster only until it is found not to be. */
  inspect(cluster: string, client: KubeClient): Promise<void> {
    return this.#inTurn(client, async () => {
      if (this.#marks.has(client)) return;
      const mark = await readMark(client);
      await this.store.catchUp();
      const verdict = mark && judgeMark(mark, await this.#runs(mark.run));
      if (mark && verdict)
        await this.#hold({ name: cluster, revision: mark.revision, cause: verdict });
      else this.#marks.set(client, mark?.revision ?? 0);
    });
  }

  /** Throws during a hold, and lists the `change` as one that waits. */
  async admit(cluster: string, client: KubeClient, change?: string): Promise<void> {
    await this.inspect(cluster, client);
    const ahead = (await this.store.get(recoveryKind, THE_RECOVERY))?.spec.clusters ?? [];
    if (!this.#marks.has(client) || ahead.some(each => each.name === cluster)) {
      const refused = this.#refused.get(cluster) ?? new Map<string, number>();
      if (change && (refused.size < MAX_REFUSED || refused.has(change)))
        this.#refused.set(cluster, refused.set(change, Date.now()));
      throw new WriteHeldError();
    }
    await this.#inTurn(client, async () => {
      if ((this.#marks.get(client) ?? 0) < this.store.cache.intentRevision) await this.mark(client);
    });
  }

  /** Declares that the cluster has seen nothing later than the database. */
  async mark(client: KubeClient): Promise<void> {
    // Another replica may have marked it, and a mark must not go back.
    await this.store.catchUp();
    // Read in this order, a revision is never later than the end of its run.
    const revision = this.store.cache.intentRevision;
    const { first, last } = await this.#runs('');
    if (!first || !last) throw new ConflictError('The hub is starting');
    await writeMark(client, { hub: first.name, run: last.name, revision });
    this.#marks.set(client, revision);
  }

  /** A restored database goes on counting from an old revision. Only the run tells its revisions from the lost ones. */
  #beginRun(): Promise<unknown> {
    return (this.#run ??= this.store
      .write(({ db, revision }) =>
        db<RunRow>('starts').insert({ name: randomUUID(), first_revision: revision }),
      )
      .catch((error: unknown) => {
        this.#run = undefined;
        throw error;
      }));
  }

  async #readRuns(name: string) {
    await this.#beginRun();
    const runs = () => this.store.db<RunRow>('starts');
    const named = runs().where({ name }).select('id');
    const rows = await runs()
      .whereIn('id', runs().min('id'))
      .orWhereIn('id', runs().max('id'))
      .orWhere({ name })
      .orWhereIn('id', runs().where('id', '>', named).min('id'))
      .orderBy('id');
    const position = rows.findIndex(row => row.name === name);
    const end = Number(rows[position + 1]?.first_revision ?? this.store.cache.revision);
    return { first: rows[0], last: rows.at(-1), end: position < 0 ? undefined : end };
  }

  async #hold(cluster: Recovery['spec']['clusters'][number]): Promise<void> {
    const isListed = (recovery?: Recovery) =>
      recovery?.spec.clusters.some(each => each.name === cluster.name);
    if (isListed(await this.store.get(recoveryKind, THE_RECOVERY))) return;
    await this.store.write(async transaction => {
      const recovery = await transaction.get(recoveryKind, THE_RECOVERY);
      if (isListed(recovery)) return;
      const spec = { clusters: [...(recovery?.spec.clusters ?? []), cluster] };
      await new IntentWriter(transaction, this.registry, HUB_ACTOR).put(
        recoveryKind,
        { metadata: THE_RECOVERY, spec },
        { managedBy: 'the hub' },
      );
    });
  }

  #inTurn(client: KubeClient, work: () => Promise<void>): Promise<void> {
    const done = (this.#turns.get(client) ?? Promise.resolve()).then(work);
    this.#turns.set(
      client,
      done.catch(() => {}),
    );
    return done;
  }
}
