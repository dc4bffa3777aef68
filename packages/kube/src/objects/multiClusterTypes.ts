import { KubeCondition, KubeObject, kubeType } from './KubeObject';

export interface ServiceExport extends KubeObject {
  spec?: { exportedLabels?: Record<string, string>; exportedAnnotations?: Record<string, string> };
  status?: { conditions?: KubeCondition[] };
}

export interface ServiceImport extends KubeObject {
  spec?: {
    type: 'ClusterSetIP' | 'Headless';
    ports: { name?: string; protocol: string; port: number; appProtocol?: string }[];
    ips?: string[];
    ipFamilies?: string[];
    sessionAffinity?: 'None' | 'ClientIP';
    sessionAffinityConfig?: { clientIP?: { timeoutSeconds?: number } };
    internalTrafficPolicy?: 'Cluster' | 'Local';
    trafficDistribution?: string;
  };
  status?: { clusters?: { cluster: string }[]; conditions?: KubeCondition[] };
}

// Every release of the Multi-Cluster Services CRDs serves v1alpha1; older ones serve nothing else.
const API_VERSION = 'multicluster.x-k8s.io/v1alpha1';

export const multiClusterTypes = {
  serviceExport: kubeType<ServiceExport>(API_VERSION, 'ServiceExport'),
  serviceImport: kubeType<ServiceImport>(API_VERSION, 'ServiceImport'),
};
