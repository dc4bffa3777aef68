import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { Notice, notReady, ReconcileResult, undelivered } from '@atoll/backstage-plugin-atoll-node';
import { isSame, messageOf, PAUSED_UNTIL_ANNOTATION, pausedForMs, WorkResult } from '@atoll/kube';
import { DELIVER } from '../delivery/deliverTask';
import { Planner } from '../kinds/withPlanner';
import { OrderChange } from '../orders/Order';
import { DatabaseWatch } from '../store/DatabaseWatch';
import { HUB_ACTOR, StoreTransaction } from '../store/StoreTransaction';
import { nextStatus, pausedStatus } from './nextStatus';
import { OrderSheet } from './OrderSheet';
import { PlannerContext } from './PlannerContext';

const DELETION_RECHECK_MS = 1_000;

/** A new generation gets a status after this long, even if some reports are still missing. */
const PATIENCE_MS = 1_000;

/** What one pass reads and writes through. */
export interface Pass {
  context: PlannerContext;
  sheet: OrderSheet;
  database: DatabaseWatch;
  place(changes: OrderChange[]): Promise<void>;
  /** Runs in a transaction of the store, under the lease. */
  write(work: (transaction: StoreTransaction) => Promise<void>): Promise<void>;
  declare(notices: Notice[]): Promise<void>;
}

const hasStatusForIntent = ({ metadata, status }: Resource) =>
  status.observedGeneration === metadata.generation;

const now = () => new Date().toISOString();

/** A status made for older intent is dropped, since the newer intent gets a pass of its own. */
async function saveStatus(
  resource: Resource,
  pass: Pass,
  statusOf: (current: Resource) => Resource['status'],
) {
  if (isSame(statusOf(resource), resource.status)) return;
  await pass.write(async transaction => {
    const current = await transaction.get(resource, resource.metadata);
    if (current?.metadata.resourceVersion !== resource.metadata.resourceVersion) return;
    await transaction.saveStatus({ ...current, status: statusOf(current) });
  });
}

const report = (resource: Resource, pass: Pass, result: ReconcileResult<unknown>) =>
  saveStatus(resource, pass, current => nextStatus(current, result, now()));

async function pause(planner: Planner, resource: Resource, pass: Pass) {
  const until = resource.metadata.annotations?.[PAUSED_UNTIL_ANNOTATION] ?? '';
  await pass.place(pass.sheet.changes('paused').filter(each => each.task === DELIVER));
  await saveStatus(resource, pass, current => pausedStatus(current, until, now()));
  const ended = await planner.endAccess?.(resource, pass.context);
  await pass.place(pass.sheet.changes('complete'));
  return { requeueAfterMs: Math.min(pausedForMs(resource), ended?.requeueAfterMs ?? Infinity) };
}

async function reconcile(planner: Planner, resource: Resource, pass: Pass) {
  const result = await planner.reconcile?.(resource, pass.context);
  await pass.place(pass.sheet.changes('complete'));
  if (!result) return undefined;
  const awaitedSince = pass.sheet.awaitedSince(Date.now());
  if (awaitedSince === undefined) {
    await report(resource, pass, result);
    await pass.declare(result.notices ?? []);
    return result;
  }

  // A status waits for the reports, so that it does not flicker with each new order.
  if (hasStatusForIntent(resource)) return result;
  const waitMs = Math.min(awaitedSince + PATIENCE_MS - Date.now(), PATIENCE_MS);
  if (waitMs > 0) return { requeueAfterMs: Math.min(waitMs, result.requeueAfterMs ?? waitMs) };
  await report(resource, pass, result);
  return result;
}

/** Says what it still waits for. */
async function withdraw({ metadata }: Resource, { context }: Pass) {
  const states = await context.withdraw(metadata.deletionMode === 'delete');
  return undelivered(states, 'being withdrawn')?.message;
}

async function finalize(planner: Planner, resource: Resource, pass: Pass) {
  const { metadata } = resource;
  const waitingFor =
    (await planner.finalize?.(resource, pass.context)) ?? (await withdraw(resource, pass));
  await pass.place(pass.sheet.changes(waitingFor ? 'complete' : 'removed'));
  if (waitingFor) {
    await report(resource, pass, notReady('Deleting', waitingFor));
    return { requeueAfterMs: DELETION_RECHECK_MS };
  }
  await pass.declare([]);
  return pass.write(async transaction => {
    const current = await transaction.get(resource, metadata);
    if (current?.metadata.uid === metadata.uid) await transaction.remove(current, HUB_ACTOR);
  });
}

/** Runs a kind's planner or finalizer once, and stores its orders and what it found. */
export async function planResource(
  planner: Planner,
  resource: Resource,
  pass: Pass,
): Promise<WorkResult | void> {
  if (pausedForMs(resource)) return pause(planner, resource, pass);
  const isGoing = resource.metadata.deletionTimestamp;
  try {
    return await (isGoing ? finalize : reconcile)(planner, resource, pass);
  } catch (error) {
    await pass.place(pass.sheet.changes('failed'));
    if (hasStatusForIntent(resource) && pass.database.isToBlame(error)) throw error;
    const message = messageOf(pass.database.explain(error));
    await report(resource, pass, notReady(isGoing ? 'Deleting' : 'Failed', message));
    throw error;
  }
}
