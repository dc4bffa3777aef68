import { KubeClient, KubeObject, kubeType, Pod } from '@atoll/kube';
import { maxBy } from 'lodash';
import { Workload } from './workloads';

const eventType = kubeType<KubeObject & { message?: string; lastTimestamp?: string }>(
  'v1',
  'Event',
);

/** A container's last words are left out, since its log may contain a secret. */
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
  pods: Pod[],
  client: KubeClient,
): Promise<string | undefined> {
  const { namespace, uid } = workload.metadata;
  const failure = workload.status?.conditions?.find(each => each.type === 'ReplicaFailure');
  if (failure?.status === 'True') return failure.message;

  const trouble = pods.map(troubleOf).find(Boolean);
  if (trouble) return trouble;

  const fieldSelector = `involvedObject.uid=${uid},type=Warning`;
  const { items: events } = await client.list(eventType, { namespace, fieldSelector });
  return maxBy(events, each => each.lastTimestamp)?.message;
}
