import { formatQuantity, parseQuantity } from './quantity';
import { countsBytes, Quota } from './quotaSchema';

function quarterOf(key: string, cap: string): string {
  const unit = countsBytes(key) ? '1Mi' : /(^|\.)cpu$/.test(key) ? '1m' : '1';
  const [whole = 0n, step = 1n] = [cap, unit].map(parseQuantity);
  const quarter = (whole / 4n / step) * step || (whole < step ? whole : step);
  return formatQuantity(quarter, { binary: countsBytes(key) });
}

/** A namespace needs a value for each capped key. Where none is given, it gets a quarter of the budget. */
export function withNamespaceDefault(quota: Quota = {}, given: Quota = {}) {
  const quarters = Object.entries(quota).map(([key, cap]) => [key, quarterOf(key, cap)] as const);
  const namespaceDefault = { ...Object.fromEntries(quarters), ...given };
  return {
    quota: quarters.length ? quota : undefined,
    namespaceDefault: Object.keys(namespaceDefault).length ? namespaceDefault : undefined,
  };
}
