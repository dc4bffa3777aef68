import { Quota } from '@atoll/backstage-plugin-atoll-common';
import { amountOf, formatAmount } from '../quota/budget';

const DEFAULTS = {
  cpu: { request: '100m', limit: '500m' },
  memory: { request: '128Mi', limit: '512Mi' },
};

const least = (amounts: bigint[]) => amounts.reduce((a, b) => (b < a ? b : a));

/**
 * Under a CPU or memory quota, Kubernetes refuses a container that states none. These defaults
 * let an ordinary pod start, and never exceed the quota themselves.
 */
export function containerDefaults(
  quota: Quota,
): { default: Quota; defaultRequest: Quota } | undefined {
  const defaults = { default: {} as Quota, defaultRequest: {} as Quota };
  for (const [resource, { request, limit }] of Object.entries(DEFAULTS)) {
    const limitCap = quota[`limits.${resource}`];
    const caps = [quota[resource], quota[`requests.${resource}`], limitCap].filter(Boolean);
    if (!caps.length) continue;
    const within = (quantities: (string | undefined)[]) =>
      formatAmount(resource, least(quantities.map(amountOf)));
    defaults.defaultRequest[resource] = within([request, ...caps]);
    if (limitCap) defaults.default[resource] = within([limit, limitCap]);
  }
  return Object.keys(defaults.defaultRequest).length ? defaults : undefined;
}
