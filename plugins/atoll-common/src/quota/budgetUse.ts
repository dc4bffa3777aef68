import { parseQuantity } from './quantity';

/** Rounded down. Of a budget of nothing, nothing is 0% and anything more is 100%. */
export function percentOf(amount: string | undefined, budget: string): number {
  const [part = 0n, whole = 0n] = [amount ?? '0', budget].map(parseQuantity);
  return whole ? Number((part * 100n) / whole) : part ? 100 : 0;
}

type Amounts = Record<string, string>;

/** The fullest of all capped amounts on all clusters. Missing if nothing has a cap. */
export function fullestOf<T extends { budget: Amounts }>(
  clusters: T[] = [],
  amountsOf: (cluster: T) => Amounts,
) {
  const shares = clusters.flatMap(cluster =>
    Object.entries(cluster.budget).map(([key, cap]) => percentOf(amountsOf(cluster)[key], cap)),
  );
  return shares.length ? Math.max(...shares) : undefined;
}
