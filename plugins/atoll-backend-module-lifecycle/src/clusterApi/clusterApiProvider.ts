import { Step } from '@atoll/backstage-plugin-atoll-common';
import { ClusterProvider } from '@atoll/backstage-plugin-atoll-node';
import { handOver, placeOf, readEngineSecret } from '../engines/engineObjects';
import { CLUSTER_API } from '../workloads/Providers';
import { checkRequest, classNamespaceOf } from './checkRequest';
import { capiTypes, ENGINE } from './clusterApiTypes';
import { clusterManifest } from './clusterManifest';
import { clusterSteps } from './clusterSteps';
import { describeClass } from './describeClass';
import { readClasses } from './readClasses';
import { stuckMachinesTask } from './stuckMachinesTask';
import { takeOverPoolsTask } from './takeOverPoolsTask';

const NO_CNI = 'It has no CNI yet. Give it the labels of a rollout that installs one';

const isUnderWay = ({ state }: Step) => state === 'Running' || state === 'Failed';

export const clusterApiProvider: ClusterProvider = {
  name: CLUSTER_API,

  listClasses: async context => (await readClasses(context)).classes.map(describeClass),

  check: checkRequest,

  async reconcile(request, cluster, context) {
    const { host, namespace } = placeOf(cluster);
    const name = { namespace, name: request.name };
    const clusters = await context.observe(host, capiTypes.cluster, { only: name });
    if (clusters.error ?? !clusters.synced)
      return `${ENGINE} on ${host}: ${clusters.error ?? 'being read'}`;
    const live = clusters.get(name);
    const { adoptedUid } = cluster.status.placement ?? {};
    if (adoptedUid && live?.metadata.uid !== adoptedUid)
      return `${ENGINE} on ${host}: the cluster that was adopted is gone`;

    const only = {
      namespace: classNamespaceOf(request, namespace, live),
      name: request.provision.class ?? '',
    };
    const classes = await context.observe(host, capiTypes.clusterClass, { only });
    const found = classes.get(only);
    if (!found) {
      return `${ENGINE} on ${host}: ${classes.error ?? (classes.synced ? `the ClusterClass ${only.name} is gone` : 'being read')}`;
    }
    if (adoptedUid) {
      const { isAnswered, error } = context.ask(host, takeOverPoolsTask, {
        ...name,
        uid: adoptedUid,
      });
      if (error ?? !isAnswered)
        return `${ENGINE} on ${host}: ${error ?? 'taking the cluster over'}`;
    }
    const manifest = clusterManifest(request, namespace, found, live);
    const handover = await handOver(
      { engine: ENGINE, type: capiTypes.cluster, manifest },
      cluster,
      context,
    );
    if (typeof handover === 'string') return handover;

    const state = clusterSteps(request, handover);
    const current = handover.isCurrent ? state.steps.find(isUnderWay) : undefined;
    if (current) {
      const stuck = context.ask(host, stuckMachinesTask, name).output ?? [];
      const lacksCni =
        (cluster.status.dataplane?.cni ?? 'unknown') === 'unknown' &&
        stuck.some(each => each.includes('NetworkPluginNotReady'));
      current.message =
        [current.message, ...stuck, lacksCni && NO_CNI].filter(Boolean).join('. ') || undefined;
    }
    return state;
  },

  kubeconfig: (cluster, context) =>
    readEngineSecret(cluster, `${cluster.metadata.name}-kubeconfig`, 'value', context),
};
