import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { Query, QueryClient } from '@tanstack/react-query';

const WAIT_SECONDS = 25;
const RETRY_MS = 2_000;
const PAUSE_MS = 250;

/** For a query that asks a cluster. It may be slow, so changes neither repeat it nor wait for it. */
export const ASKS_A_CLUSTER = { meta: { asksACluster: true }, refetchOnWindowFocus: false };

/**
 * Queries that follow the hub's change feed, by the kind that their key starts with. The feed holds
 * one of the browser's few connections, so all of a tab shares one, and a hidden tab has none.
 */
export class LiveCache {
  static readonly #all = new WeakMap<AtollClient, LiveCache>();
  readonly queries = new QueryClient({
    defaultOptions: { queries: { retry: false, networkMode: 'always' } },
  });
  #users = 0;
  #following?: AbortController;

  private constructor(private readonly hub: AtollClient) {
    document.addEventListener('visibilitychange', () => this.#adjust(0));
  }

  static of(hub: AtollClient): LiveCache {
    const cache = this.#all.get(hub) ?? new LiveCache(hub);
    this.#all.set(hub, cache);
    return cache;
  }

  /** Returns what ends this use. */
  use(): () => void {
    this.#adjust(1);
    return () => this.#adjust(-1);
  }

  #adjust(users: number): void {
    this.#users += users;
    if (!this.#users || document.hidden) {
      this.#following?.abort();
      this.#following = undefined;
    } else if (!this.#following) {
      this.#following = new AbortController();
      void this.#follow(this.#following.signal);
    }
  }

  #refresh(isAffected: (query: Query) => boolean) {
    return this.queries.invalidateQueries({
      predicate: query => !query.meta?.asksACluster && isAffected(query),
    });
  }

  async #follow(signal: AbortSignal): Promise<void> {
    let since: number | undefined;
    while (!signal.aborted) {
      try {
        const page = await this.hub.changes({ since, waitSeconds: WAIT_SECONDS, signal });
        const kinds = new Set<unknown>(page.items.map(change => change.kind));
        // A project's change may be a change of roles, and the feed is silent on what the caller no longer sees.
        const all = since === undefined || kinds.has('Project');
        const isHidden = !kinds.size && page.revision !== since;
        since = page.revision;
        await this.#refresh(
          ({ queryKey }) => all || kinds.has(queryKey[0]) || (isHidden && queryKey[0] === 'caller'),
        );
      } catch {
        since = undefined;
        // The queries then fail too, and show why.
        if (!signal.aborted) await this.#refresh(() => true);
      }
      await new Promise(resolve => setTimeout(resolve, since === undefined ? RETRY_MS : PAUSE_MS));
    }
  }
}
