import { Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';
import {
  KindRegistration,
  notReady,
  ReconcileResult,
  resourceKey,
  undelivered,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf, PAUSED_UNTIL_ANNOTATION, pausedForMs, WorkResult } from '@atoll/kube';
import { nextStatus, pausedStatus } from './nextStatus';
import { ReconcileParts, ReconcilePass } from './ReconcilePass';
import { DependOn } from './Scheduler';
import { topics } from './topics';
import { HUB_ACTOR } from './TrackedResources';

const DELETION_RECHECK_MS = 1_000;

/** Runs a kind's reconciler or finalizer once, and stores what it found. */
export async function reconcileResource(
  parts: ReconcileParts,
  registration: KindRegistration,
  name: ResourceName,
  dependOn: DependOn,
): Promise<WorkResult | void> {
  const { store, deliveries, notices, stopped } = parts;
  const { kind } = registration;
  const resource = await store.get(kind, name);
  if (!resource || !registration.reconcile) return undefined;
  const { metadata } = resource;
  const key = resourceKey(kind.kind, name);
  const now = () => new Date().toISOString();

  /** A status made for older intent is dropped, since the newer intent gets a pass of its own. */
  async function saveStatus(statusOf: (current: Resource) => Resource['status']) {
    if (stopped.aborted || (resource && isSame(statusOf(resource), resource.status))) return;
    await store.writeSoon(async transaction => {
      const current = await transaction.get(kind, name);
      if (current?.metadata.resourceVersion !== metadata.resourceVersion) return;
      await transaction.saveStatus({ ...current, status: statusOf(current) });
    });
  }
  const report = (result: ReconcileResult<unknown>) =>
    saveStatus(current => nextStatus(current, result, now()));

  const pass = new ReconcilePass(parts, key, dependOn);
  const pause = pausedForMs(resource);
  if (pause) {
    deliveries.suspend(key);
    const until = metadata.annotations?.[PAUSED_UNTIL_ANNOTATION] ?? '';
    await saveStatus(current => pausedStatus(current, until, now()));
    const ended = await registration.endAccess?.(resource, pass);
    return { requeueAfterMs: Math.min(pause, ended?.requeueAfterMs ?? pause) };
  }

  try {
    if (!metadata.deletionTimestamp) {
      const result = await registration.reconcile(resource, pass);
      // After a restart, the stored status is better than one made from empty caches.
      const isDescribed = resource.status.observedGeneration === metadata.generation;
      if (!pass.isProvisional || !isDescribed) await report(result);
      if (!pass.isProvisional && !stopped.aborted) await notices.declare(key, result.notices ?? []);
      return result;
    }

    dependOn(topics.deliveriesOf(key));
    const waitingFor =
      (await registration.finalize?.(resource, pass)) ??
      undelivered(await deliveries.withdraw(key, metadata.deletionMode === 'delete'))?.message;
    if (waitingFor) {
      await report(notReady('Deleting', waitingFor));
      return { requeueAfterMs: DELETION_RECHECK_MS };
    }
    await notices.declare(key, []);
    return await store.write(async transaction => {
      const current = await transaction.get(kind, name);
      if (current?.metadata.uid === metadata.uid) await transaction.remove(current, HUB_ACTOR);
    });
  } catch (error) {
    await report(notReady(metadata.deletionTimestamp ? 'Deleting' : 'Failed', messageOf(error)));
    throw error;
  }
}
