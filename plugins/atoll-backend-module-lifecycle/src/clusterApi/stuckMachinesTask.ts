import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { ObjectName } from '@atoll/kube';
import { capiTypes } from './clusterApiTypes';
import { explainMachines } from './explainMachines';

export const stuckMachinesTask: ClusterTask<ObjectName, string[]> = {
  name: 'stuck-machines',
  async run({ namespace, name }, context) {
    const machines = await context.watch(capiTypes.machine, {
      namespace,
      labelSelector: `cluster.x-k8s.io/cluster-name=${name}`,
    });
    return { output: explainMachines(machines.items()) };
  },
};
