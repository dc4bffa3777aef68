import { KubeCondition, KubeObject, kubeType } from '@atoll/kube';

const API_VERSION = 'cluster.x-k8s.io/v1beta2';

interface VariableDefinition {
  required: boolean;
  schema: { openAPIV3Schema: Record<string, unknown> };
}

export interface CapiClass extends KubeObject {
  spec: {
    kubernetesVersions?: string[];
    variables?: (VariableDefinition & { name: string })[];
    workers?: { machineDeployments?: { class: string }[] };
  };
  status?: {
    conditions?: KubeCondition[];
    /** Also those that runtime extensions define. */
    variables?: { name: string; definitions: VariableDefinition[] }[];
  };
}

export interface MachineCounts {
  desiredReplicas?: number;
  replicas?: number;
  upToDateReplicas?: number;
  availableReplicas?: number;
  versions?: { version: string }[];
}

export interface CapiCluster extends KubeObject {
  spec: { paused?: boolean };
  status?: {
    observedGeneration?: number;
    conditions?: KubeCondition[];
    controlPlane?: MachineCounts;
    workers?: MachineCounts;
  };
}

export const capiTypes = {
  cluster: kubeType<CapiCluster>(API_VERSION, 'Cluster'),
  clusterClass: kubeType<CapiClass>(API_VERSION, 'ClusterClass'),
};
