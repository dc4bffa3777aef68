import { exportableAnnotations, exportableLabels, RecordPort, ServiceSpec } from '@atoll/broker';
import { ServiceImport } from '@atoll/kube';

/** An export that would make this very import, to stand in for a member's lost record. */
export function standingExport({ metadata, spec }: ServiceImport, cluster: string): ServiceSpec[] {
  if (!spec) return [];
  return [
    {
      cluster,
      namespace: metadata.namespace ?? '',
      service: metadata.name,
      type: spec.type,
      ports: spec.ports as RecordPort[],
      selector: {},
      // Older than any real export, so that the import stays as it is.
      exportedAt: '',
      ipFamilies: spec.ipFamilies?.length ? ['IPv4'] : ['IPv6'],
      sessionAffinity: spec.sessionAffinity,
      sessionAffinitySeconds: spec.sessionAffinityConfig?.clientIP?.timeoutSeconds,
      internalTrafficPolicy: spec.internalTrafficPolicy,
      trafficDistribution: spec.trafficDistribution,
      labels: exportableLabels(metadata.labels),
      annotations: exportableAnnotations(metadata.annotations),
    },
  ];
}
