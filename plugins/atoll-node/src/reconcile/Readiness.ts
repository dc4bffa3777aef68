import { DeliveryState } from './ReconcileContext';

/** Becomes the `Ready` condition. */
export interface Readiness {
  ready: boolean;
  /** One word in CamelCase. */
  reason: string;
  /** For a person: what is the case, and what to do about it. */
  message: string;
}

export const ready = (message: string): Readiness => ({ ready: true, reason: 'Ready', message });

export const notReady = (reason: string, message: string): Readiness => ({
  ready: false,
  reason,
  message,
});

/** Says what blocks these deliveries, or nothing when all are done. */
export function undelivered(
  states: DeliveryState[],
  underWay = 'being applied',
): Readiness | undefined {
  const open = states.filter(state => !state.done);
  if (!open.length) return undefined;
  return notReady(
    open.find(state => state.reason)?.reason ??
      (open.some(state => state.error) ? 'DeliveryFailed' : 'Progressing'),
    open.map(state => `${state.cluster}: ${state.error ?? underWay}`).join('; '),
  );
}
