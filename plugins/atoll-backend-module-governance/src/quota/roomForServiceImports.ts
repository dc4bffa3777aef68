import { Quota } from '@atoll/backstage-plugin-atoll-common';
import { amountOf, formatAmount } from './budget';

export const SERVICE_KEYS = ['services', 'count/services'];

export interface ServiceCounts {
  /** The Services that the discovery agent needs here, and those that it has made. */
  serviceImports: number;
  made: number;
  /** All Services in the namespace. */
  total: number;
}

const whole = (count: number) => amountOf(String(count));

/** Raises a Service quota so that the Services of ServiceImports fit on top of it, also when the team is over it. */
export function withRoomForServiceImports(
  quota: Quota,
  { serviceImports, made, total }: ServiceCounts,
): Quota {
  const needed = serviceImports > made ? whole(total + serviceImports - made) : 0n;
  const raise = (key: string, amount: bigint) =>
    formatAmount(key, amount > needed ? amount : needed);
  return Object.fromEntries(
    Object.entries(quota).map(([key, quantity]) => [
      key,
      SERVICE_KEYS.includes(key)
        ? raise(key, amountOf(quantity) + whole(serviceImports))
        : quantity,
    ]),
  );
}

/** The team's own share of what a ResourceQuota reports. */
export function withoutServiceImports(used: Quota, { made }: ServiceCounts): Quota {
  const lower = (key: string, amount: bigint) => formatAmount(key, amount > 0n ? amount : 0n);
  return Object.fromEntries(
    Object.entries(used).map(([key, quantity]) => [
      key,
      SERVICE_KEYS.includes(key) ? lower(key, amountOf(quantity) - whole(made)) : quantity,
    ]),
  );
}
