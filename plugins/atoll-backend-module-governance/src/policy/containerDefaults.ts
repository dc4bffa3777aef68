import { Project, Quota } from '@atoll/backstage-plugin-atoll-common';
import { amountOf, formatAmount } from '../quota/budget';

type Chosen = NonNullable<Project['spec']['policy']>['containerDefaults'];

const USUAL = {
  cpu: { request: '100m', limit: '500m' },
  memory: { request: '128Mi', limit: '512Mi' },
  'ephemeral-storage': { request: '128Mi', limit: '1Gi' },
};

const least = (amounts: bigint[]) => amounts.reduce((a, b) => (b < a ? b : a));

/**
 * Under a CPU or memory quota, Kubernetes refuses a container that states none. These defaults
 * let an ordinary pod start, and never exceed the quota themselves.
 */
export function containerDefaults(
  quota: Quota,
  chosen: Chosen = {},
  leftOut: string[] = [],
): { default: Quota; defaultRequest: Quota } | undefined {
  const defaults = { default: {} as Quota, defaultRequest: {} as Quota };
  for (const [resource, usual] of Object.entries(USUAL)) {
    if (leftOut.includes(resource)) continue;
    const limitCap = quota[`limits.${resource}`];
    const caps = [quota[resource], quota[`requests.${resource}`], limitCap];
    const request = chosen.requests?.[resource];
    const usualLimit = amountOf(request) > amountOf(usual.limit) ? request : usual.limit;
    const limit = chosen.limits?.[resource] ?? (limitCap && usualLimit);
    if (![request, limit, ...caps].some(Boolean)) continue;
    const within = (...quantities: (string | undefined)[]) =>
      formatAmount(resource, least(quantities.filter(Boolean).map(amountOf)));
    defaults.defaultRequest[resource] = within(request ?? usual.request, limit, ...caps);
    if (limit) defaults.default[resource] = within(limit, limitCap);
  }
  return Object.keys(defaults.defaultRequest).length ? defaults : undefined;
}
