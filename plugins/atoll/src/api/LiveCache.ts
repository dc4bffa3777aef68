import { AtollApiError, AtollClient, CHANGES_CHANNEL } from '@atoll/backstage-plugin-atoll-common';
import { Query, QueryClient } from '@tanstack/react-query';
import { ChangeSignals } from './ChangeSignals';
import { SignalApi } from './signalApiRef';

const WAIT_SECONDS = 25;
const RETRY_MS = 2_000;
const PAUSE_MS = 250;

/** For a query that asks a cluster. It may be slow, so changes neither repeat it nor wait for it. */
export const ASKS_A_CLUSTER = { meta: { asksACluster: true }, refetchOnWindowFocus: false };

const mayPass = (error: Error | null) =>
  Boolean(error) && !(error instanceof AtollApiError && error.status < 500);

/**
 * Queries that follow the hub's change feed, by the kind that their key starts with. Where no signals
 * come, waiting on the feed takes one of the browser's few connections, so all of a tab shares one, and a hidden tab has none.
 */
export class LiveCache {
  static readonly #all = new WeakMap<AtollClient, LiveCache>();
  readonly queries = new QueryClient({
    defaultOptions: {
      queries: {
        retry: false,
        networkMode: 'always',
        refetchInterval: ({ state, meta }) =>
          mayPass(state.error) && !meta?.asksACluster && RETRY_MS,
      },
    },
  });
  #users = 0;
  #following?: AbortController;

  private constructor(
    private readonly hub: AtollClient,
    private readonly signals?: SignalApi,
  ) {
    document.addEventListener('visibilitychange', () => this.#adjust(0));
  }

  static of(hub: AtollClient, signals?: SignalApi): LiveCache {
    const cache = this.#all.get(hub) ?? new LiveCache(hub, signals);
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
    const signals = new ChangeSignals();
    const subscription = this.signals?.subscribe(CHANGES_CHANNEL, signals.hear);
    signal.addEventListener('abort', () => subscription?.unsubscribe());

    let since: number | undefined;
    let hasMore = false;
    while (!signal.aborted) {
      try {
        const waitSeconds =
          since !== undefined && !hasMore && (await signals.next()) ? undefined : WAIT_SECONDS;
        const page = await this.hub.changes({ since, waitSeconds, signal });
        const hasChanged = since !== undefined && page.revision !== since;
        const kinds = new Set<unknown>(page.items.map(change => change.kind));
        // A project's change may be a change of roles, and the feed is silent on what the caller no longer sees.
        const all = since === undefined || kinds.has('Project');
        const isHidden = !kinds.size && hasChanged;
        since = page.revision;
        await this.#refresh(
          ({ queryKey, state }) =>
            all ||
            mayPass(state.error) ||
            kinds.has(queryKey[0]) ||
            (isHidden && queryKey[0] === 'caller'),
        );
        if (hasChanged) await signals.noteChange();
        hasMore = page.more;
      } catch {
        since = undefined;
        // The queries then fail too, and show why.
        if (!signal.aborted) await this.#refresh(() => true);
      }
      await new Promise(resolve => setTimeout(resolve, since === undefined ? RETRY_MS : PAUSE_MS));
    }
  }
}
