import { setTimeout as delay } from 'node:timers/promises';
import { HistoryEntry, readyCondition, Resource } from '@atoll/backstage-plugin-atoll-common';
import { AccessContext, resourceKey } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { Hub } from '../Hub';
import { TrackedResources } from './TrackedResources';

/** By then a leader has begun on it. */
const GRACE_MS = 1_500;
const TRIES = 10;

const isTakenUp = (resource: Resource) =>
  resource.metadata.deletionTimestamp
    ? readyCondition(resource)?.reason === 'Deleting'
    : resource.status.observedGeneration === resource.metadata.generation;

/** A takeover lasts longer than a revocation may, so the replica that stored one sees to it too. */
export function endAccessUnled(
  { store, registry, connections, groups }: Hub,
  logger: LoggerService,
  signal: AbortSignal,
): void {
  const context: AccessContext = {
    resources: new TrackedResources(store, registry, () => {}),
    client: cluster => connections.client(cluster),
    withSubgroups: group => groups.withSubgroups(group),
  };

  async function follow({ kind, name, project }: HistoryEntry) {
    const registration = registry.find(kind);
    for (let tries = 1; registration?.endAccess; tries++) {
      await delay(GRACE_MS, undefined, { signal });
      try {
        await store.catchUp();
        const resource = await store.get({ kind }, { name, project });
        if (resource && !isTakenUp(resource)) await registration.endAccess(resource, context);
        return;
      } catch (error) {
        if (tries === TRIES) throw error;
      }
    }
  }

  store.events.on('commit', entries => {
    for (const entry of entries.filter(each => each.after)) {
      follow(entry).catch((error: unknown) => {
        if (!signal.aborted) logger.warn(`${resourceKey(entry.kind, entry)}: ${messageOf(error)}`);
      });
    }
  });
}
