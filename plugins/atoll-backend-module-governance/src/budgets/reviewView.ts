import {
  BudgetLine,
  BudgetRequest,
  BudgetReview,
  clusterKind,
  projectKind,
} from '@atoll/backstage-plugin-atoll-common';
import { readyClient, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, messageOf } from '@atoll/kube';
import { isRunning, podUsage } from '../imports/podUsage';
import { amountOf, formatAmount, sum } from '../quota/budget';

const USUAL_KEYS = ['requests.cpu', 'requests.memory', 'pods'];

/** Adds what the cluster has room for. What others run there is not a project's business. */
async function withCapacity(cluster: string, lines: BudgetLine[], context: RequestContext) {
  const { resources } = context;
  const offered: Record<string, string | undefined> =
    (await resources.get(clusterKind, { name: cluster }))?.status.capacity ?? {};
  const budgets = (await resources.list(projectKind)).flatMap(({ spec }) =>
    spec.clusters.filter(each => each.name === cluster),
  );
  const { pods, problem } = await readyClient(context, cluster)
    .then(client => client.list(builtinTypes.pod))
    .then(
      ({ items }) => ({ pods: items.filter(isRunning), problem: undefined }),
      (error: unknown) => ({ pods: undefined, problem: messageOf(error) }),
    );
  const withRoom = (line: BudgetLine): BudgetLine => {
    const { key } = line;
    const capacity = offered[key.replace(/^requests\./, '')];
    const promised = formatAmount(key, sum(budgets.map(each => amountOf(each.quota?.[key]))));
    if (!capacity || !pods) return { ...line, capacity, promised };
    const taken = sum(pods.map(pod => (key === 'pods' ? amountOf('1') : podUsage(pod, key))));
    const free = amountOf(capacity) - taken;
    return { ...line, capacity, promised, free: formatAmount(key, free > 0n ? free : 0n) };
  };
  return { lines: lines.map(withRoom), problem };
}

/** Each cap that a request names, beside the project's use and the cluster's room. */
export async function reviewView(
  { metadata, spec }: BudgetRequest,
  context: RequestContext,
): Promise<BudgetReview> {
  // Whoever asks for a new project has no role in one that took the name meanwhile.
  const project = spec.owner
    ? undefined
    : await context.resources.get(projectKind, { name: metadata.project ?? '' });
  const items = spec.clusters.map(async ({ name: cluster, quota = {} }) => {
    const now = project?.spec.clusters.find(each => each.name === cluster);
    const { allocated, used } = project?.status.clusters?.find(each => each.name === cluster) ?? {};
    const keys = new Set([...Object.keys(quota), ...(now ? [] : USUAL_KEYS)]);
    const lines = [...keys].map(key => ({
      ...{ key, asked: quota[key], budget: now?.quota?.[key] },
      ...{ allocated: allocated?.[key], used: used?.[key] },
    }));
    const shown = context.caller.platformRole && (await withCapacity(cluster, lines, context));
    return { cluster, isNew: !now, lines, ...shown };
  });
  return { items: await Promise.all(items) };
}
