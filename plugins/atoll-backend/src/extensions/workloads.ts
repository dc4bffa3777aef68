import { builtinTypes, DaemonSet, Deployment, KubeObject } from '@atoll/kube';
import { parseAllDocuments } from 'yaml';

export const WORKLOAD_TYPES = {
  Deployment: builtinTypes.deployment,
  DaemonSet: builtinTypes.daemonSet,
};

export interface WorkloadName {
  kind: keyof typeof WORKLOAD_TYPES;
  namespace: string;
  name: string;
}

export function workloadsIn(manifest: string, namespace: string): WorkloadName[] {
  return parseAllDocuments(manifest).flatMap(document => {
    const { kind, metadata } = (document.toJS() ?? {}) as Partial<KubeObject>;
    if (!metadata || (kind !== 'Deployment' && kind !== 'DaemonSet')) return [];
    return { kind, namespace: metadata.namespace ?? namespace, name: metadata.name };
  });
}

function podCounts(workload: Deployment | DaemonSet) {
  if (workload.kind === 'Deployment') {
    const { spec, status } = workload as Deployment;
    const current = status?.updatedReplicas ?? 0;
    // Pods of the old version count as available too.
    const old = (status?.replicas ?? 0) - current;
    return { wanted: spec?.replicas ?? 1, ready: (status?.availableReplicas ?? 0) - old };
  }
  const { status } = workload as DaemonSet;
  return {
    wanted: status?.desiredNumberScheduled ?? 0,
    ready: Math.min(status?.numberAvailable ?? 0, status?.updatedNumberScheduled ?? 0),
  };
}

/** Says what a workload still waits for, or nothing when its current pods are all ready. */
export function rolloutProblem(workload: Deployment | DaemonSet): string | undefined {
  const { kind, metadata, status } = workload;
  if (status?.observedGeneration !== metadata.generation) {
    return `${kind} ${metadata.name} is starting`;
  }
  const { wanted, ready } = podCounts(workload);
  if (ready >= wanted) return undefined;
  return `${kind} ${metadata.name} has ${Math.max(ready, 0)} of ${wanted} pods ready`;
}
