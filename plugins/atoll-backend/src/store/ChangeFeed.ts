import { once } from 'node:events';
import { Feed, Resource } from '@atoll/backstage-plugin-atoll-common';
import { ConflictError } from '@backstage/errors';
import { HistoryRow, ResourceRow } from './rows';
import { Store } from './Store';

export interface StoredChange {
  /** As it is now, or as it was when it was removed. */
  resource: Resource;
  removed: boolean;
}

/** Everything that changed after a revision, in order. Several changes of one resource are one. */
export class ChangeFeed {
  constructor(
    private readonly store: Store,
    private readonly pageSize = 500,
  ) {}

  async read(since: number): Promise<Feed<StoredChange>> {
    await this.store.catchUp();
    const { db, cache } = this.store;
    const known = cache.revision;
    if (since > known) {
      throw new ConflictError(`The feed ends at revision ${known}. Read it again from 0`);
    }
    // A resource that changes meanwhile moves past `known`, and the last page must still have it.
    const present = await db<ResourceRow>('resources')
      .where('revision', '>', since)
      .orderBy('revision')
      .limit(this.pageSize + 1);
    const latest = Math.max(known, Number(present.at(-1)?.revision ?? 0));
    const removed = await db<HistoryRow>('history')
      .where({ verb: 'remove' })
      .whereBetween('revision', [since + 1, latest])
      .orderBy('revision')
      .limit(this.pageSize + 1);

    const all = [
      ...present.map(row => ({ at: Number(row.revision), json: row.body, removed: false })),
      ...removed.map(row => ({ at: Number(row.revision), json: row.before ?? '', removed: true })),
    ].sort((a, b) => a.at - b.at);
    const next = all[this.pageSize];
    return {
      revision: next ? next.at - 1 : latest,
      more: next !== undefined,
      items: all
        .slice(0, this.pageSize)
        .map(row => ({ resource: JSON.parse(row.json) as Resource, removed: row.removed })),
    };
  }

  /** Resolves when there is something to read after `since`, or when `signal` aborts. */
  async wait(since: number, signal: AbortSignal): Promise<void> {
    const { cache } = this.store;
    if (cache.revision === since) await once(cache.events, 'advance', { signal }).catch(() => {});
  }
}
