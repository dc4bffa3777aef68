import { builtinTypes, isNodeReady, KubeClient } from '@atoll/kube';
import { compact, uniq } from 'lodash';
import { podSelectorOf, rolloutProblem, Workload } from './workloads';

/** Nodes are not watched, so a release that is ready without some looks again after this long. */
export const DOWN_NODES_MS = 60_000;

/** The nodes that are not ready and have a pod of this DaemonSet. Other workloads' pods can move. */
export async function downNodes(workload: Workload, client: KubeClient): Promise<string[]> {
  if (workload.kind !== 'DaemonSet' || !rolloutProblem(workload)) return [];
  const { items: pods } = await client.list(builtinTypes.pod, {
    namespace: workload.metadata.namespace,
    labelSelector: podSelectorOf(workload),
  });
  const suspects = pods
    .filter(pod => pod.metadata.ownerReferences?.some(each => each.uid === workload.metadata.uid))
    .filter(pod => pod.status?.conditions?.find(each => each.type === 'Ready')?.status !== 'True');
  const down = [];
  for (const name of uniq(compact(suspects.map(pod => pod.spec?.nodeName)))) {
    const node = await client.get(builtinTypes.node, { name });
    if (node && !isNodeReady(node)) down.push(name);
  }
  return down;
}
