import {
  EndpointsSpec,
  ExportRules,
  isPodAddress,
  judgeExport,
  mergeExports,
  ServiceSpec,
} from '@atoll/broker';
import { EndpointSlice, Service, ServiceExport } from '@atoll/kube';
import { condition, WantedCondition } from '../conditions';
import { endpointsOf } from './endpointsOf';
import { offerOf } from './offerOf';
import { readOrder } from './readOrder';

export interface ExportInputs {
  cluster: string;
  serviceExport: ServiceExport;
  service?: Service;
  slices: EndpointSlice[];
  /** Their pods cannot answer another member yet. */
  unroutedNodes: ReadonlySet<string>;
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
const MAX_MESSAGE_LENGTH = 4096;

export function planExport(inputs: ExportInputs): ExportPlan {
  const { cluster, serviceExport, service, slices, published, rules } = inputs;
  if (!service) return invalid('NoService', 'There is no Service of this name');
  if (service.spec?.type === 'ExternalName') {
    return invalid('InvalidServiceType', 'A Service of type ExternalName cannot be exported');
  }

  const valid = condition('Valid', true, 'Valid', 'The Service can be exported');
  const order = readOrder(serviceExport, {
    members: rules.members.map(member => member.cluster),
    isHeadless: service.spec?.clusterIP === 'None',
  });
  const offer = { ...offerOf(cluster, serviceExport, service), prefer: order.prefer };
  const verdict = judgeExport(offer, rules);
  if (!verdict.allowed) {
    const ready = condition('Ready', false, verdict.reason, verdict.message);
    return { conditions: [valid, ready, NO_CONFLICT], endpoints: new Map() };
  }

  const { allowed } = verdict;
  const own = rules.members.find(member => member.cluster === cluster);
  const endpoints = new Map<string, EndpointsSpec>();
  let hasStrays = false;
  for (const [slice, spec] of endpointsOf(allowed, slices)) {
    const inside = spec.endpoints
      .filter(({ address }) => own && isPodAddress(own, address))
      .map(({ address, hostname, nodeName = '', ready, draining }) => ({
        ...{ address, hostname, draining },
        ready: ready && !inputs.unroutedNodes.has(nodeName),
      }));
    hasStrays ||= inside.length < spec.endpoints.length;
    if (inside.length) endpoints.set(slice, { ...spec, endpoints: inside });
  }

  const ungranted = offer.ports.filter(port => !allowed.ports.includes(port));
  const badKeys = [
    ...missingKeys(serviceExport.spec?.exportedLabels, offer.labels),
    ...missingKeys(serviceExport.spec?.exportedAnnotations, offer.annotations),
  ];
  const message = [
    'The Service is published to the cluster set',
    ungranted.length && `Not approved yet: port ${ungranted.map(each => each.port).join(', ')}`,
    order.problem,
    hasStrays &&
      `Endpoints outside ${own?.podCidrs.join(', ')}, such as host-network pods, are left out`,
    badKeys.length &&
      `These labels and annotations are invalid, reserved or over the limits, and are left out: ${badKeys.join(', ')}`,
  ].filter(Boolean);

  const rivals = published
    .filter(other => other.cluster !== cluster)
    .flatMap(other => judgeExport(other, rules).allowed ?? []);
  return {
    conditions: [
      valid,
      condition('Ready', true, 'Exported', message.join('. ').slice(0, MAX_MESSAGE_LENGTH)),
      conflictCondition([allowed, ...rivals]),
    ],
    service: allowed,
    endpoints,
  };
}

const missingKeys = (asked: object = {}, kept: object = {}) =>
  Object.keys(asked).filter(key => !Object.hasOwn(kept, key));

function conflictCondition(exports: ServiceSpec[]): WantedCondition {
  const conflicts = mergeExports(exports)?.conflicts ?? [];
  if (!conflicts.length) return NO_CONFLICT;
  const reasons = conflicts.map(each => each.reason).join(',');
  const message = conflicts.map(each => each.message).join(' ');
  return condition('Conflict', true, reasons, message.slice(0, MAX_MESSAGE_LENGTH));
}

function invalid(reason: string, message: string): ExportPlan {
  const ready = condition('Ready', false, 'Failed', message);
  const conditions = [condition('Valid', false, reason, message), ready, NO_CONFLICT];
  return { conditions, endpoints: new Map() };
}
