import { builtinTypes, DaemonSet, Deployment, StatefulSet } from '@atoll/kube';
import { objectsIn } from './chartObjects';

export const WORKLOAD_TYPES = {
  Deployment: builtinTypes.deployment,
  DaemonSet: builtinTypes.daemonSet,
  StatefulSet: builtinTypes.statefulSet,
};

export type Workload = Deployment | DaemonSet | StatefulSet;

export interface WorkloadName {
  kind: keyof typeof WORKLOAD_TYPES;
  namespace: string;
  name: string;
}

export function workloadsIn(manifest: string, namespace: string): WorkloadName[] {
  return objectsIn(manifest).flatMap(({ kind, metadata }) => {
    if (kind !== 'Deployment' && kind !== 'DaemonSet' && kind !== 'StatefulSet') return [];
    return { kind, namespace: metadata.namespace || namespace, name: metadata.name };
  });
}

function podCounts(workload: Workload) {
  if (workload.kind === 'Deployment') {
    const { spec, status } = workload as Deployment;
    const current = status?.updatedReplicas ?? 0;
    // Pods of the old version count as available too.
    const old = (status?.replicas ?? 0) - current;
    return { wanted: spec?.replicas ?? 1, current, ready: (status?.availableReplicas ?? 0) - old };
  }
  if (workload.kind === 'StatefulSet') {
    const { spec, status } = workload as StatefulSet;
    const wanted = spec?.replicas ?? 1;
    const { type, rollingUpdate } = spec?.updateStrategy ?? {};
    // These pods are meant to stay on the old version.
    const keptOld = type === 'OnDelete' ? wanted : (rollingUpdate?.partition ?? 0);
    return {
      wanted,
      current: status?.updatedReplicas ?? 0,
      ready: Math.min(status?.availableReplicas ?? 0, (status?.updatedReplicas ?? 0) + keptOld),
    };
  }
  const { spec, status } = workload as DaemonSet;
  const [wanted, current] = [
    status?.desiredNumberScheduled ?? 0,
    status?.updatedNumberScheduled ?? 0,
  ];
  const keptOld = spec?.updateStrategy?.type === 'OnDelete' ? wanted : 0;
  return { wanted, current, ready: Math.min(status?.numberAvailable ?? 0, current + keptOld) };
}

/** It rises with each pod that is replaced, and with each of those that becomes ready. */
export function progressOf(workload: Workload): number {
  if (workload.status?.observedGeneration !== workload.metadata.generation) return 0;
  const { current, ready } = podCounts(workload);
  return current + Math.max(ready, 0);
}

export const podSelectorOf = ({ spec }: Workload) =>
  Object.entries(spec?.selector.matchLabels ?? {})
    .map(pair => pair.join('='))
    .join();

/** A DaemonSet that has its current pod on every node can do without those on nodes that are down. */
function lacksOnly(down: string[], workload: Workload): boolean {
  const { wanted, current, ready } = podCounts(workload);
  // It does not count the nodes whose taints it does not tolerate.
  const excused = down.length - ((workload as DaemonSet).status?.numberMisscheduled ?? 0);
  return ready > 0 && current >= wanted && ready + excused >= wanted;
}

/**
 * Says what a workload still waits for, or nothing when its current pods are all ready.
 * @param down The nodes that are not ready and have a pod of it, if it is a DaemonSet.
 */
export function rolloutProblem(workload: Workload, down: string[] = []): string | undefined {
  const { kind, metadata, status } = workload;
  if (status?.observedGeneration !== metadata.generation) {
    return `${kind} ${metadata.name} is starting`;
  }
  const { wanted, ready } = podCounts(workload);
  if (ready >= wanted || lacksOnly(down, workload)) return undefined;
  return `${kind} ${metadata.name} has ${Math.max(ready, 0)} of ${wanted} pods ready`;
}
