export const SLICE_LABELS = {
  /** The Service that kube-proxy feeds with the slice. */
  service: 'kubernetes.io/service-name',
  importedService: 'multicluster.kubernetes.io/service-name',
  sourceCluster: 'multicluster.kubernetes.io/source-cluster',
  managedBy: 'endpointslice.kubernetes.io/managed-by',
  /** Keeps kube-proxy from watching the slice. */
  headless: 'service.kubernetes.io/headless',
};

/** The field manager, and the value of `managed-by` on imported slices. */
export const DISCOVERY_MANAGER = 'discovery.atoll.dev';

/** On a ServiceExport: the cluster's own callers stay in the cluster while an endpoint is ready. */
export const PREFER_LOCAL_ANNOTATION = 'atoll.dev/prefer-local';

/** On a ServiceImport, for an agent that starts while the broker is away. */
export const EXPIRES_ANNOTATION = 'atoll.dev/expires-at';
