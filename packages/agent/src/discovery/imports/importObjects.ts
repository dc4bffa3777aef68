import {
  builtinTypes,
  EndpointSlice,
  multiClusterTypes,
  Service,
  ServiceImport,
} from '@atoll/kube';
import { condition, WantedCondition } from '../conditions';
import { DISCOVERY_MANAGER, EXPIRES_ANNOTATION, SLICE_LABELS } from '../labels';
import { importedName, ServiceName } from '../names';
import { ImportPlan } from './planImport';

/** What a Service and a ServiceImport spell alike. */
function routingOf({ ports, sessionAffinity, sessionAffinitySeconds, ...plan }: ImportPlan) {
  const isSticky = sessionAffinity === 'ClientIP' && sessionAffinitySeconds;
  return {
    ports,
    ipFamilies: plan.hasIpv4 ? ['IPv4'] : [],
    sessionAffinity,
    sessionAffinityConfig: isSticky
      ? { clientIP: { timeoutSeconds: sessionAffinitySeconds } }
      : undefined,
    internalTrafficPolicy: plan.internalTrafficPolicy,
  };
}

/** It has no selector, so kube-proxy balances its IP over the imported slices alone. */
export function clusterSetIpService(name: ServiceName, plan: ImportPlan): Service | undefined {
  if (plan.type === 'Headless' || !plan.hasIpv4) return undefined;
  return {
    ...builtinTypes.service,
    metadata: {
      namespace: name.namespace,
      name: importedName(name.service),
      labels: { [SLICE_LABELS.importedService]: name.service },
    },
    spec: { type: 'ClusterIP', ...routingOf(plan) },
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
    endpoints: endpoints.map(({ address, hostname, nodeName, ready, draining }) => ({
      addresses: [address],
      hostname,
      nodeName,
      conditions: { ready, ...(draining && { serving: true, terminating: true }) },
    })),
  }));
}

export function serviceImport(name: ServiceName, plan: ImportPlan, ip?: string): ServiceImport {
  return {
    ...multiClusterTypes.serviceImport,
    metadata: {
      namespace: name.namespace,
      name: name.service,
      labels: plan.labels,
      annotations: {
        ...plan.annotations,
        ...(plan.expiresAt && { [EXPIRES_ANNOTATION]: plan.expiresAt }),
      },
    },
    spec: {
      type: plan.type,
      ips: ip ? [ip] : [],
      trafficDistribution: plan.trafficDistribution,
      ...routingOf(plan),
    },
  };
}

export function readiness({ hasIpv4 }: ImportPlan): WantedCondition {
  return hasIpv4
    ? condition('Ready', true, 'Ready', 'The service is imported')
    : condition('Ready', false, 'IPFamilyNotSupported', 'The mesh carries only IPv4');
}
