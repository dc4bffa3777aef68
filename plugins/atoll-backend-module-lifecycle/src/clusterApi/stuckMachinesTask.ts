import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { ObjectName } from '@atoll/kube';
import { capiTypes, Machine } from './clusterApiTypes';
import { wordsOf } from './conditions';

const MAX_NAMED = 3;
const MAX_LENGTH = 500;

function reasonOf({ status }: Machine): string | undefined {
  const condition = (type: string) => status?.conditions?.find(each => each.type === type);
  const [deleting, ready] = [condition('Deleting'), condition('Ready')];
  if (deleting?.status === 'True') return wordsOf(deleting) ?? 'Being deleted';
  return ready && ready.status !== 'True' ? (wordsOf(ready) ?? ready.reason) : undefined;
}

/** Says, in their own words, why a cluster's oldest machines that are not ready or not gone are so. */
export const stuckMachinesTask: ClusterTask<ObjectName, string[]> = {
  name: 'stuck-machines',
  async run({ namespace, name }, context) {
    const machines = await context.watch(capiTypes.machine, {
      namespace,
      labelSelector: `cluster.x-k8s.io/cluster-name=${name}`,
    });
    const since = ({ metadata }: Machine) => metadata.creationTimestamp ?? '';
    const reasons = machines
      .items()
      .toSorted((a, b) => since(a).localeCompare(since(b)))
      .flatMap(machine => {
        const reason = reasonOf(machine)?.slice(0, MAX_LENGTH);
        return reason ? `Machine ${machine.metadata.name}: ${reason}` : [];
      });
    return { output: reasons.slice(0, MAX_NAMED) };
  },
};
