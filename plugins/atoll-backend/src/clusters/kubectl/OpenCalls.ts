import { MemberRemoval, memberRemovalKind } from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { clamp } from 'lodash';
import { GroupTree } from '../../access/GroupTree';
import { ResourceChange } from '../../store/ResourceCache';
import { Store } from '../../store/Store';
import { Standing } from './readStanding';

const MAX_PER_CALLER = 1_000;
/** Nothing tells the hub that someone can no longer sign in. */
const MAX_AGE_MS = 8 * 3_600_000;
/** Backstage's default, for a token that does not say. */
const TOKEN_MS = 3_600_000;
const GIVE_ROLES = ['Cluster', 'Project', 'ProjectNamespace'];

interface OpenCall {
  /** The caller's own reference comes first. */
  refs: string[];
  cluster: string;
  namespace?: string;
  standing: Standing;
  readAgain(): Promise<Standing>;
  /** When its token ends, and with it the word on which groups the caller is in. */
  expiresAt?: Date;
  readConfirmed(): Promise<Standing>;
  end: () => void;
}

function hasLost({ namespace = '', standing: before }: OpenCall, now: Standing): boolean {
  const concerned = before.ranks.has(namespace) ? [namespace] : [...before.ranks.keys()];
  return (
    now.identity.user !== before.identity.user ||
    (before.isPlatformAdmin && !now.isPlatformAdmin) ||
    concerned.some(name => (now.ranks.get(name) ?? Infinity) > (before.ranks.get(name) ?? 0))
  );
}

/** A cluster authorizes a watch or a shell only when it opens. This ends those whose role has gone since. */
export class OpenCalls {
  readonly #byCaller = new Map<string | undefined, Set<OpenCall>>();
  readonly #confirmEveryMs: number;
  #isDue = false;

  constructor({ store, groups }: { store: Store; groups: GroupTree }, stopping: AbortSignal) {
    this.#confirmEveryMs = groups.refreshMs;
    store.cache.events.on('change', change => this.#notice(change));
    groups.events.on('change', () => this.#review());
    stopping.addEventListener('abort', () => this.#all().forEach(call => call.end()));
  }

  /** Returns what forgets it. */
  add(call: OpenCall): () => void {
    const [caller] = call.refs;
    const own = this.#byCaller.get(caller) ?? new Set();
    if (own.size >= MAX_PER_CALLER)
      throw new NotAllowedError(`${caller} has ${MAX_PER_CALLER} calls open through the hub`);
    this.#byCaller.set(caller, own.add(call));
    const timer = setTimeout(call.end, MAX_AGE_MS).unref();
    const confirm = () => {
      confirming = setTimeout(confirm, this.#confirmEveryMs).unref();
      call.readConfirmed().then(now => hasLost(call, now) && call.end(), call.end);
    };
    const trustedMs = call.expiresAt ? call.expiresAt.getTime() - Date.now() : TOKEN_MS;
    let confirming = setTimeout(confirm, clamp(trustedMs, 0, MAX_AGE_MS)).unref();
    return () => {
      [timer, confirming].forEach(clearTimeout);
      if (own.delete(call) && !own.size) this.#byCaller.delete(caller);
    };
  }

  #all(): OpenCall[] {
    return [...this.#byCaller.values()].flatMap(calls => [...calls]);
  }

  #notice({ before, after }: ResourceChange): void {
    if (!before || before.metadata.resourceVersion === after?.metadata.resourceVersion) return;
    if (GIVE_ROLES.includes(before.kind)) this.#review();
    if (before.kind !== memberRemovalKind.kind || after) return;
    // Until the cluster had dropped the old binding, a client that called again got in by it.
    const { cluster, members, namespaces } = (before as MemberRemoval).spec;
    for (const call of this.#all()) {
      const isTheirs = members.some(ref => call.refs.includes(ref.toLowerCase()));
      if (isTheirs && call.cluster === cluster && namespaces.includes(call.namespace ?? ''))
        call.end();
    }
  }

  #review(): void {
    if (this.#isDue || !this.#byCaller.size) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      const alike = Map.groupBy(this.#all(), call => `${call.cluster} ${call.refs.join()}`);
      for (const calls of alike.values()) {
        calls[0]?.readAgain().then(
          now => calls.filter(call => hasLost(call, now)).forEach(call => call.end()),
          () => calls.forEach(call => call.end()),
        );
      }
    });
  }
}
