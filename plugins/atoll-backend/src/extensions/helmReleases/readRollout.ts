import { builtinTypes, isNodeReady, isPodReady, KubeClient, Pod } from '@atoll/kube';
import { compact, uniq } from 'lodash';
import { explainWait } from './explainWait';
import { podSelectorOf, rolloutProblem, Workload } from './workloads';

/** Nodes are not watched, so a release that is ready without some looks again after this long. */
export const DOWN_NODES_MS = 60_000;

/** The nodes that are not ready and have a pod of this DaemonSet. Other workloads' pods can move. */
async function downNodes(workload: Workload, pods: Pod[], client: KubeClient): Promise<string[]> {
  if (workload.kind !== 'DaemonSet') return [];
  const suspects = pods
    .filter(pod => pod.metadata.ownerReferences?.some(each => each.uid === workload.metadata.uid))
    .filter(pod => !isPodReady(pod));
  const down = [];
  for (const name of uniq(compact(suspects.map(pod => pod.spec?.nodeName)))) {
    const node = await client.get(builtinTypes.node, { name });
    if (node && !isNodeReady(node)) down.push(name);
  }
  return down;
}

interface Rollout {
  problem?: string;
  /** In the cluster's words, which may quote a chart's values. */
  reason?: string;
}

/** What a workload waits for. Where the cluster does not say more, its counts alone decide. */
export async function readRollout(workload: Workload, client: KubeClient): Promise<Rollout> {
  const byCounts = rolloutProblem(workload);
  if (!byCounts) return {};
  try {
    const labelSelector = podSelectorOf(workload);
    const { namespace } = workload.metadata;
    const { items: pods } = await client.list(builtinTypes.pod, { namespace, labelSelector });
    const down = await downNodes(workload, pods, client);
    const problem = rolloutProblem(workload, down);
    if (!problem) return {};
    const reason = await explainWait(workload, labelSelector ? pods : [], client);
    return {
      problem,
      reason: reason ?? (down.length ? `not ready: node ${down.join(', ')}` : undefined),
    };
  } catch {
    return { problem: byCounts };
  }
}
