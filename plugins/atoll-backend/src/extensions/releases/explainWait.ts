import { builtinTypes, KubeClient, KubeObject, kubeType, objectPath, Pod } from '@atoll/kube';
import { maxBy } from 'lodash';
import { podSelectorOf, Workload } from './workloads';

const eventType = kubeType<KubeObject & { message?: string; lastTimestamp?: string }>(
  'v1',
  'Event',
);
const MAX_PODS = 100;

/** A container's last words are left out, since its log may hold a secret. */
function troubleOf({ metadata, status }: Pod): string | undefined {
  const unplaced = status?.conditions?.find(
    each => each.type === 'PodScheduled' && each.status === 'False',
  );
  const containers = [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ];
  const causes = containers.map(({ name, state, lastState }) => {
    const { reason = '', message } = state?.waiting ?? {};
    const ended = lastState?.terminated;
    if (reason === 'CrashLoopBackOff')
      return `${name} keeps ending (${ended?.reason}, exit code ${ended?.exitCode})`;
    return message && `${reason}: ${message}`;
  });
  const cause = unplaced?.message ?? causes.find(Boolean);
  return cause && `pod ${metadata.name}: ${cause}`;
}

/** What the cluster gives as the reason that a workload lacks pods, if it gives one. */
export async function explainWait(
  workload: Workload,
  client: KubeClient,
): Promise<string | undefined> {
  const { namespace, uid } = workload.metadata;
  const failure = workload.status?.conditions?.find(each => each.type === 'ReplicaFailure');
  if (failure?.status === 'True') return failure.message;

  const labelSelector = podSelectorOf(workload);
  const { items: pods } = await client.request<{ items: Pod[] }>(
    'GET',
    objectPath(builtinTypes.pod, { namespace }),
    {
      query: { labelSelector, limit: MAX_PODS },
    },
  );
  const trouble = labelSelector ? pods.map(troubleOf).find(Boolean) : undefined;
  if (trouble) return trouble;

  const fieldSelector = `involvedObject.uid=${uid},type=Warning`;
  const { items: events } = await client.list(eventType, { namespace, fieldSelector });
  return maxBy(events, each => each.lastTimestamp)?.message;
}
