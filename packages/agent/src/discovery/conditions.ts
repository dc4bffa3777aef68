import { KubeCondition } from '@atoll/kube';

export type WantedCondition = Pick<KubeCondition, 'type' | 'status' | 'reason' | 'message'>;

export function condition(
  type: string,
  holds: boolean,
  reason: string,
  message: string,
): WantedCondition {
  return { type, status: holds ? 'True' : 'False', reason, message };
}

/** The conditions to write, or `undefined` if `live` says the same already. */
export function changedConditions(
  wanted: WantedCondition[],
  live: KubeCondition[] = [],
): KubeCondition[] | undefined {
  const before = ({ type, status }: WantedCondition) =>
    live.find(each => each.type === type && each.status === status);
  const isCurrent = (each: WantedCondition) =>
    before(each)?.reason === each.reason && before(each)?.message === each.message;
  if (wanted.every(isCurrent)) return undefined;
  const now = new Date().toISOString().replace(/\.\d+Z$/, 'Z');
  return wanted.map(each => ({
    ...each,
    lastTransitionTime: before(each)?.lastTransitionTime ?? now,
  }));
}
