import { KubeCondition, KubeObject } from '@atoll/kube';

export type WantedCondition = Pick<KubeCondition, 'type' | 'status' | 'reason' | 'message'>;

export function condition(
  type: string,
  holds: boolean,
  reason: string,
  message: string,
): WantedCondition {
  return { type, status: holds ? 'True' : 'False', reason, message };
}

/** The conditions to write, or `undefined` if the object says the same already. */
export function changedConditions(
  wanted: WantedCondition[],
  object: KubeObject & { status?: { conditions?: KubeCondition[] } },
): KubeCondition[] | undefined {
  const live = object.status?.conditions ?? [];
  const observedGeneration = object.metadata.generation;
  const before = ({ type, status }: WantedCondition) =>
    live.find(each => each.type === type && each.status === status);
  const isCurrent = (each: WantedCondition) =>
    before(each)?.reason === each.reason &&
    before(each)?.message === each.message &&
    before(each)?.observedGeneration === observedGeneration;
  if (wanted.every(isCurrent)) return undefined;
  const now = new Date().toISOString().replace(/\.\d+Z$/, 'Z');
  return wanted.map(each => ({
    ...each,
    observedGeneration,
    lastTransitionTime: before(each)?.lastTransitionTime ?? now,
  }));
}
