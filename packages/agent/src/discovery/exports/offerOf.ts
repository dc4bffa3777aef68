import { exportableAnnotations, exportableLabels, RecordPort, ServiceSpec } from '@atoll/broker';
import { Service, ServiceExport } from '@atoll/kube';

/** All that a cluster would tell the set about a Service, before any grant narrows it. */
export function offerOf(
  cluster: string,
  serviceExport: ServiceExport,
  { spec = {} }: Service,
): ServiceSpec {
  const { namespace = '', name, creationTimestamp = '' } = serviceExport.metadata;
  return {
    cluster,
    namespace,
    service: name,
    type: spec.clusterIP === 'None' ? 'Headless' : 'ClusterSetIP',
    ports: (spec.ports ?? []).map(port => ({
      name: port.name || undefined,
      protocol: (port.protocol ?? 'TCP') as RecordPort['protocol'],
      port: port.port,
      targetPort: port.targetPort,
      appProtocol: port.appProtocol,
    })),
    selector: spec.selector ?? {},
    exportedAt: creationTimestamp,
    // A headless Service without a selector gets both families, whatever its cluster has.
    ipFamilies:
      spec.clusterIP === 'None' && !spec.selector
        ? undefined
        : (spec.ipFamilies as ServiceSpec['ipFamilies']),
    sessionAffinity: spec.sessionAffinity as ServiceSpec['sessionAffinity'],
    sessionAffinitySeconds: spec.sessionAffinityConfig?.clientIP?.timeoutSeconds,
    internalTrafficPolicy: spec.internalTrafficPolicy as ServiceSpec['internalTrafficPolicy'],
    trafficDistribution: spec.trafficDistribution,
    labels: exportableLabels(serviceExport.spec?.exportedLabels),
    annotations: exportableAnnotations(serviceExport.spec?.exportedAnnotations),
  };
}
