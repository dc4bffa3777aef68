import {
  builtinTypes,
  EndpointSlice,
  multiClusterTypes,
  Service,
  ServiceImport,
} from '@atoll/kube';
import { DISCOVERY_MANAGER, SLICE_LABELS } from '../labels';
import { importedName, ServiceName } from '../names';
import { ImportPlan } from './planImport';

/** It has no selector, so kube-proxy balances its IP over the imported slices alone. */
export function clusterSetIpService(name: ServiceName, plan: ImportPlan): Service | undefined {
  if (plan.type === 'Headless') return undefined;
  return {
    ...builtinTypes.service,
    metadata: {
      namespace: name.namespace,
      name: importedName(name.service),
      labels: { [SLICE_LABELS.importedService]: name.service },
    },
    spec: { type: 'ClusterIP', ipFamilies: ['IPv4'], ports: plan.ports },
  };
}

export function importedSlices(name: ServiceName, plan: ImportPlan): EndpointSlice[] {
  const { namespace, service } = name;
  return [...plan.endpoints].map(([record, { cluster, ports, endpoints }]) => ({
    ...builtinTypes.endpointSlice,
    metadata: {
      namespace,
      name: importedName(service, record),
      labels: {
        [SLICE_LABELS.importedService]: service,
        [SLICE_LABELS.sourceCluster]: cluster,
        [SLICE_LABELS.managedBy]: DISCOVERY_MANAGER,
        ...(plan.type === 'Headless'
          ? { [SLICE_LABELS.headless]: '' }
          : { [SLICE_LABELS.service]: importedName(service) }),
      },
    },
    addressType: 'IPv4',
    ports: ports.map(each => ({ name: each.name ?? '', protocol: each.protocol, port: each.port })),
    endpoints: endpoints.map(({ address, hostname, ready }) => ({
      addresses: [address],
      hostname,
      conditions: { ready },
    })),
  }));
}

export function serviceImport(name: ServiceName, plan: ImportPlan, ip?: string): ServiceImport {
  return {
    ...multiClusterTypes.serviceImport,
    metadata: { namespace: name.namespace, name: name.service },
    spec: { type: plan.type, ports: plan.ports, ips: ip ? [ip] : [], ipFamilies: ['IPv4'] },
  };
}
