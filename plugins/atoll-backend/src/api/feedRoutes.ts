import {
  Change,
  DirectoryEntry,
  feedQuerySchema,
  parseInput,
} from '@atoll/backstage-plugin-atoll-common';
import { Request, Response, Router } from 'express';
import createRouter from 'express-promise-router';
import { Policy } from '../access/Access';
import { AccessResolver } from '../access/AccessResolver';
import { mayRead } from '../access/roleRules';
import { KindRegistry } from '../kinds/KindRegistry';
import { ChangeFeed, StoredChange } from '../store/ChangeFeed';
import { Store } from '../store/Store';

const identify = ({ resource: { kind, metadata } }: StoredChange) => ({
  kind,
  name: metadata.name,
  project: metadata.project,
});

export interface FeedParts {
  store: Store;
  registry: KindRegistry;
  access: AccessResolver;
  /** Aborts when the hub stops, which ends the requests that wait for a change. */
  stopping: AbortSignal;
}

export function feedRoutes({ store, registry, access, stopping }: FeedParts): Router {
  const feed = new ChangeFeed(store);

  async function nextPage(request: Request, response: Response) {
    await access.authenticate(request);
    const { since, waitSeconds } = parseInput(feedQuerySchema, request.query);
    await store.catchUp();
    if (since === undefined) return { revision: store.cache.revision, more: false, items: [] };
    if (waitSeconds) {
      const over = new AbortController();
      const timer = setTimeout(() => over.abort(), waitSeconds * 1000);
      response.once('close', () => over.abort());
      await feed.wait(since, AbortSignal.any([over.signal, stopping])).finally(() => {
        clearTimeout(timer);
      });
    }
    // A browser would ask again on the same connection, and the server waits for each one to end.
    if (stopping.aborted) response.setHeader('connection', 'close');
    return feed.read(since);
  }

  const router = createRouter();

  router.get('/changes', async (request, response) => {
    const page = await nextPage(request, response);
    // Roles are read after the wait, in which they may have changed.
    const resolved = await access.resolve(request);
    const policies = new Map<string, Policy>();
    const items: Change[] = [];
    for (const change of page.items) {
      const { kind } = change.resource;
      const registration = registry.find(kind);
      if (!registration || !mayRead(resolved.caller, registration, change.resource)) continue;
      const policy = policies.get(kind) ?? (await resolved.policy(registration.kind, 'read'));
      policies.set(kind, policy);
      if (!policy(change.resource)) items.push({ ...identify(change), removed: change.removed });
    }
    response.json({ ...page, items });
  });

  router.get('/directory', async (request, response) => {
    const page = await nextPage(request, response);
    const items = page.items.flatMap((change): DirectoryEntry[] => {
      const facts = registry.find(change.resource.kind)?.publicFacts?.(change.resource);
      return facts ? [{ ...identify(change), facts: change.removed ? undefined : facts }] : [];
    });
    response.json({ ...page, items });
  });

  return router;
}
