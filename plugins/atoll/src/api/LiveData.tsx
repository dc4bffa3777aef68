import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ReactNode, useEffect, useState } from 'react';
import { atollApiRef } from './atollApiRef';

const WAIT_SECONDS = 25;
const RETRY_MS = 2_000;
const PAUSE_MS = 250;

async function followChanges(hub: AtollClient, queries: QueryClient, signal: AbortSignal) {
  let since: number | undefined;
  while (!signal.aborted) {
    try {
      const page = await hub.changes({ since, waitSeconds: WAIT_SECONDS, signal });
      const kinds = new Set<unknown>(page.items.map(change => change.kind));
      // A project's change may be a change of roles, and so of everything that is visible.
      const all = since === undefined || kinds.has('Project');
      void queries.invalidateQueries({ predicate: query => all || kinds.has(query.queryKey[0]) });
      since = page.revision;
    } catch {
      // The queries then fail too, and show why.
      if (!signal.aborted) void queries.invalidateQueries();
      since = undefined;
    }
    await new Promise(resolve => setTimeout(resolve, since === undefined ? RETRY_MS : PAUSE_MS));
  }
}

/**
 * Keeps the queries below it current, by following the hub's change feed. That holds one of the
 * browser's few connections, so parts that a page has many of do not follow.
 */
export function LiveData({ children, follow = true }: { children: ReactNode; follow?: boolean }) {
  const hub = useApi(atollApiRef);
  const [queries] = useState(
    () => new QueryClient({ defaultOptions: { queries: { retry: false } } }),
  );
  useEffect(() => {
    const unmounted = new AbortController();
    if (follow) void followChanges(hub, queries, unmounted.signal);
    return () => unmounted.abort();
  }, [hub, queries, follow]);
  return <QueryClientProvider client={queries}>{children}</QueryClientProvider>;
}
