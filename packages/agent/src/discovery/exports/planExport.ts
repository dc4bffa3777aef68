import {
  EndpointsSpec,
  ExportRules,
  judgeExport,
  mergeExports,
  RecordPort,
  ServiceSpec,
} from '@atoll/broker';
import { EndpointSlice, Service, ServiceExport } from '@atoll/kube';
import { condition, WantedCondition } from '../conditions';

export interface ExportInputs {
  cluster: string;
  serviceExport: ServiceExport;
  service?: Service;
  slices: EndpointSlice[];
  /** What the broker holds for this name, from any cluster. */
  published: ServiceSpec[];
  rules: ExportRules;
}

export interface ExportPlan {
  conditions: WantedCondition[];
  service?: ServiceSpec;
  /** By the name of the slice that each comes from. */
  endpoints: Map<string, EndpointsSpec>;
}

const NO_CONFLICT = condition('Conflict', false, 'NoConflicts', 'No other export differs');

export function planExport(inputs: ExportInputs): ExportPlan {
  const { cluster, service, slices, published, rules } = inputs;
  if (!service) return invalid('NoService', 'There is no Service of this name');
  if (service.spec?.type === 'ExternalName') {
    return invalid('InvalidServiceType', 'A Service of type ExternalName cannot be exported');
  }

  const valid = condition('Valid', true, 'Valid', 'The Service can be exported');
  const verdict = judgeExport(offerOf(inputs, service), rules);
  if (!verdict.allowed) {
    const ready = condition('Ready', false, verdict.reason, verdict.message);
    return { conditions: [valid, ready, NO_CONFLICT], endpoints: new Map() };
  }

  const { allowed } = verdict;
  const rivals = published
    .filter(other => other.cluster !== cluster)
    .flatMap(other => judgeExport(other, rules).allowed ?? []);
  const { conflicts = [], clusters = [] } = mergeExports([allowed, ...rivals]) ?? {};
  const difference = `The clusters' exports differ. The oldest, from ${clusters[0]}, wins`;
  return {
    conditions: [
      valid,
      condition('Ready', true, 'Exported', 'The Service is published to the cluster set'),
      conflicts.length ? condition('Conflict', true, conflicts.join(','), difference) : NO_CONFLICT,
    ],
    service: allowed,
    endpoints: new Map(
      slices
        .filter(slice => slice.addressType === 'IPv4' && slice.endpoints?.length)
        .map(slice => [slice.metadata.name, endpointsOf(allowed, slice)]),
    ),
  };
}

function invalid(reason: string, message: string): ExportPlan {
  const ready = condition('Ready', false, 'Failed', message);
  const conditions = [condition('Valid', false, reason, message), ready, NO_CONFLICT];
  return { conditions, endpoints: new Map() };
}

function offerOf({ cluster, serviceExport }: ExportInputs, { spec }: Service): ServiceSpec {
  const { namespace = '', name, creationTimestamp = '' } = serviceExport.metadata;
  return {
    cluster,
    namespace,
    service: name,
    type: spec?.clusterIP === 'None' ? 'Headless' : 'ClusterSetIP',
    ports: (spec?.ports ?? []).map(port => ({
      name: port.name || undefined,
      protocol: (port.protocol ?? 'TCP') as RecordPort['protocol'],
      port: port.port,
      targetPort: port.targetPort,
      appProtocol: port.appProtocol,
    })),
    selector: spec?.selector ?? {},
    exportedAt: creationTimestamp,
  };
}

function endpointsOf(exported: ServiceSpec, slice: EndpointSlice): EndpointsSpec {
  const { cluster, namespace, service } = exported;
  return {
    cluster,
    namespace,
    service,
    ports: exported.ports.flatMap(({ name, protocol }) => {
      const port = slice.ports?.find(each => (each.name || undefined) === name)?.port;
      return port ? [{ name, protocol, port }] : [];
    }),
    endpoints: (slice.endpoints ?? []).flatMap(({ addresses: [address], hostname, conditions }) =>
      address ? [{ address, hostname, ready: conditions?.ready ?? true }] : [],
    ),
  };
}
