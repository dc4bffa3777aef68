import {
  countsBytes,
  formatQuantity,
  parseQuantity,
  Project,
  ProjectNamespace,
  Quota,
} from '@atoll/backstage-plugin-atoll-common';

export type ProjectCluster = Project['spec']['clusters'][number];

export function amountOf(quantity: string | undefined): bigint {
  const amount = parseQuantity(quantity ?? '0');
  if (amount === undefined) throw new Error(`"${quantity}" is not a quantity`);
  return amount;
}

export const sum = (amounts: bigint[]) => amounts.reduce((a, b) => a + b, 0n);

export const formatAmount = (key: string, amount: bigint) =>
  formatQuantity(amount, { binary: countsBytes(key) });

/** A namespace's quota on a cluster, with the project's defaults. Nothing if it is not there. */
export function effectiveQuota(
  { spec }: Pick<ProjectNamespace, 'spec'>,
  cluster: Pick<ProjectCluster, 'name' | 'namespaceDefault'>,
): Quota | undefined {
  const placement = spec.clusters.find(({ name }) => name === cluster.name);
  return placement && { ...cluster.namespaceDefault, ...placement.quota };
}

function sumOf(quotas: (Quota | undefined)[]): Map<string, bigint> {
  const sums = new Map<string, bigint>();
  for (const [key, quantity] of quotas.flatMap(quota => Object.entries(quota ?? {}))) {
    sums.set(key, (sums.get(key) ?? 0n) + amountOf(quantity));
  }
  return sums;
}

/** The sum of the namespaces' quotas on a cluster, by key. */
function allocatedOn(
  cluster: ProjectCluster,
  namespaces: Pick<ProjectNamespace, 'spec'>[],
): Map<string, bigint> {
  return sumOf(namespaces.map(namespace => effectiveQuota(namespace, cluster)));
}

const formatAll = (amounts: Iterable<[string, bigint]>): Quota =>
  Object.fromEntries([...amounts].map(([key, amount]) => [key, formatAmount(key, amount)]));

export function budgetStatus(cluster: ProjectCluster, namespaces: ProjectNamespace[]) {
  const allocated = allocatedOn(cluster, namespaces);
  const left = Object.entries(cluster.quota ?? {}).map(([key, cap]): [string, bigint] => [
    key,
    amountOf(cap) - (allocated.get(key) ?? 0n),
  ]);
  const used = sumOf(
    namespaces.map(({ status }) => status.clusters?.find(at => at.name === cluster.name)?.used),
  );
  return {
    name: cluster.name,
    budget: cluster.quota ?? {},
    allocated: formatAll(allocated),
    used: formatAll(used),
    left: formatAll(left),
  };
}

export interface BudgetProblem {
  key: string;
  message: string;
  /** The budget that would do. */
  cap?: string;
}

/** Why this quota does not fit beside those of the project's other namespaces. */
export function overruns(
  cluster: ProjectCluster,
  quota: Quota,
  others: Pick<ProjectNamespace, 'spec'>[],
): BudgetProblem[] {
  const allocated = allocatedOn(cluster, others);
  return Object.entries(cluster.quota ?? {}).flatMap(([key, cap]): BudgetProblem | [] => {
    const left = amountOf(cap) - (allocated.get(key) ?? 0n);
    const ofBudget = `${formatAmount(key, left)} of the project's ${cap} is left`;
    const asked = quota[key];
    if (asked === undefined) {
      return {
        key,
        message: `${key} is capped on ${cluster.name}, so it needs a value: ${ofBudget}`,
      };
    }
    if (amountOf(asked) <= left) return [];
    return {
      key,
      message: `asked for ${asked} ${key} on ${cluster.name}, but only ${ofBudget}`,
      cap: formatAmount(key, amountOf(cap) - left + amountOf(asked)),
    };
  });
}

/** Why a project's budget on a cluster does not cover the namespaces that it has. */
export function shortfalls(
  cluster: ProjectCluster,
  namespaces: ProjectNamespace[],
): BudgetProblem[] {
  const allocated = allocatedOn(cluster, namespaces);
  return Object.entries(cluster.quota ?? {}).flatMap(([key, cap]) => {
    const unlimited = namespaces.find(namespace => {
      const quota = effectiveQuota(namespace, cluster);
      return quota && quota[key] === undefined;
    });
    if (unlimited) {
      return {
        key,
        message: `namespace "${unlimited.metadata.name}" has no ${key} on ${cluster.name}. Give it one, or set namespaceDefault`,
      };
    }
    const given = allocated.get(key) ?? 0n;
    if (given <= amountOf(cap)) return [];
    return {
      key,
      message: `${cap} is less than the ${formatAmount(key, given)} that namespaces on ${cluster.name} already have`,
    };
  });
}
