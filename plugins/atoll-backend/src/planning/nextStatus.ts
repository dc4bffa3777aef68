import { Condition, Resource } from '@atoll/backstage-plugin-atoll-common';
import { ReconcileResult } from '@atoll/backstage-plugin-atoll-node';

const MAX_MESSAGE_LENGTH = 2_000;

function withCondition(
  conditions: Condition[],
  next: Omit<Condition, 'lastTransitionTime'>,
  now: string,
): Condition[] {
  const old = conditions.find(({ type }) => type === next.type);
  const condition = {
    ...next,
    message: next.message.slice(0, MAX_MESSAGE_LENGTH),
    lastTransitionTime: old?.status === next.status ? old.lastTransitionTime : now,
  };
  return old
    ? conditions.map(each => (each === old ? condition : each))
    : [...conditions, condition];
}

/** The status after a pass. Fields that the pass did not set keep their last known value. */
export function nextStatus(
  { metadata, status }: Resource,
  { ready, reason, message, status: fields }: ReconcileResult<unknown>,
  now: string,
): Resource['status'] {
  return {
    ...status,
    ...fields,
    observedGeneration: metadata.generation,
    conditions: withCondition(
      status.conditions.filter(({ type }) => type !== 'Paused'),
      { type: 'Ready', status: ready ? 'True' : 'False', reason, message },
      now,
    ),
  };
}

export function pausedStatus(
  { metadata, status }: Resource,
  until: string,
  now: string,
): Resource['status'] {
  const message = `Until ${until}, Atoll changes nothing for it but to take access away`;
  const waiting = {
    ...({ type: 'Ready', status: 'False', reason: 'Deleting' } as const),
    message: `Its deletion waits for its pause, which ends at ${until}`,
  };
  return {
    ...status,
    conditions: withCondition(
      metadata.deletionTimestamp
        ? withCondition(status.conditions, waiting, now)
        : status.conditions,
      { type: 'Paused', status: 'True', reason: 'Annotated', message },
      now,
    ),
  };
}
