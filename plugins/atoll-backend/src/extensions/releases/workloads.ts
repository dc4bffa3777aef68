import { builtinTypes, DaemonSet, Deployment, KubeObject, StatefulSet } from '@atoll/kube';
import { parseAllDocuments } from 'yaml';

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
  return parseAllDocuments(manifest).flatMap(document => {
    const { kind, metadata } = (document.toJS() ?? {}) as Partial<KubeObject>;
    if (!metadata || (kind !== 'Deployment' && kind !== 'DaemonSet' && kind !== 'StatefulSet'))
      return [];
    return { kind, namespace: metadata.namespace ?? namespace, name: metadata.name };
  });
}

function podCounts(workload: Workload) {
  if (workload.kind === 'Deployment') {
    const { spec, status } = workload as Deployment;
    const current = status?.updatedReplicas ?? 0;
    // Pods of the old version count as available too.
    const old = (status?.replicas ?? 0) - current;
    return { wanted: spec?.replicas ?? 1, ready: (status?.availableReplicas ?? 0) - old };
  }
  if (workload.kind === 'StatefulSet') {
    const { spec, status } = workload as StatefulSet;
    const wanted = spec?.replicas ?? 1;
    const { type, rollingUpdate } = spec?.updateStrategy ?? {};
    // These pods are meant to stay on the old version.
    const held = type === 'OnDelete' ? wanted : (rollingUpdate?.partition ?? 0);
    return {
      wanted,
      ready: Math.min(status?.availableReplicas ?? 0, (status?.updatedReplicas ?? 0) + held),
    };
  }
  const { status } = workload as DaemonSet;
  return {
    wanted: status?.desiredNumberScheduled ?? 0,
    ready: Math.min(status?.numberAvailable ?? 0, status?.updatedNumberScheduled ?? 0),
  };
}

/** Says what a workload still waits for, or nothing when its current pods are all ready. */
export function rolloutProblem(workload: Workload): string | undefined {
  const { kind, metadata, status } = workload;
  if (status?.observedGeneration !== metadata.generation) {
    return `${kind} ${metadata.name} is starting`;
  }
  const { wanted, ready } = podCounts(workload);
  if (ready >= wanted) return undefined;
  return `${kind} ${metadata.name} has ${Math.max(ready, 0)} of ${wanted} pods ready`;
}
