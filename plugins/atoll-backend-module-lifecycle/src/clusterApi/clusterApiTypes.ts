import { KubeCondition, KubeObject, kubeType } from '@atoll/kube';

export const ENGINE = 'Cluster API';
const API_VERSION = 'cluster.x-k8s.io/v1beta2';

interface VariableDefinition {
  required: boolean;
  schema: { openAPIV3Schema: Record<string, unknown> };
}

export const POOL_TYPES = ['machineDeployments', 'machinePools'] as const;
export type PoolType = (typeof POOL_TYPES)[number];

export const AUTOSCALER = {
  min: 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size',
  max: 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size',
};

export interface CapiPool {
  name: string;
  class: string;
  replicas?: number;
  metadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
  failureDomain?: string;
  failureDomains?: string[];
}

export interface CapiClass extends KubeObject {
  spec: {
    kubernetesVersions?: string[];
    variables?: (VariableDefinition & { name: string })[];
    controlPlane?: { templateRef?: { apiVersion: string; kind: string; name: string } };
    patches?: unknown[];
    workers?: Partial<Record<PoolType, { class: string }[]>>;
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
  spec: {
    paused?: boolean;
    topology?: {
      classRef: { name: string; namespace?: string };
      version: string;
      controlPlane?: { replicas?: number };
      workers?: Partial<Record<PoolType, CapiPool[]>>;
      variables?: { name: string }[];
    };
  };
  status?: {
    observedGeneration?: number;
    conditions?: KubeCondition[];
    controlPlane?: MachineCounts;
    workers?: MachineCounts;
    failureDomains?: { name: string }[];
  };
}

export interface Machine extends KubeObject {
  status?: { conditions?: KubeCondition[] };
}

export const poolsOf = (cluster?: CapiCluster) =>
  POOL_TYPES.flatMap(type =>
    (cluster?.spec.topology?.workers?.[type] ?? []).map(pool => ({ ...pool, type })),
  );

export const capiTypes = {
  machine: kubeType<Machine>(API_VERSION, 'Machine'),
  cluster: kubeType<CapiCluster>(API_VERSION, 'Cluster'),
  clusterClass: kubeType<CapiClass>(API_VERSION, 'ClusterClass'),
};
