import { isSame } from '@atoll/kube';
import { RecordPort } from './fields';
import { mergePorts } from './mergePorts';
import { ServiceSpec } from './records';

export interface ExportConflict {
  /** As the Multi-Cluster Services API names it, such as `PortConflict`. */
  reason: string;
  message: string;
}

/** Each of these comes whole from the oldest export. */
const PROPERTIES = [
  ['type', 'TypeConflict', 'the type'],
  ['sessionAffinity', 'SessionAffinityConflict', 'session affinity'],
  [
    'sessionAffinitySeconds',
    'SessionAffinityConfigConflict',
    "the session affinity's timeout in seconds",
  ],
  ['labels', 'LabelsConflict', 'the exported labels'],
  ['annotations', 'AnnotationsConflict', 'the exported annotations'],
  ['internalTrafficPolicy', 'InternalTrafficPolicyConflict', 'the internal traffic policy'],
  ['trafficDistribution', 'TrafficDistributionConflict', 'the traffic distribution'],
] as const;

export interface MergedService extends Pick<ServiceSpec, (typeof PROPERTIES)[number][0]> {
  ports: RecordPort[];
  /** Whether any export has the one family that the mesh carries. */
  hasIpv4: boolean;
  /** From the oldest export that names an order. */
  prefer?: string[];
  /** The exporting clusters, oldest export first. */
  clusters: string[];
  conflicts: ExportConflict[];
}

function show(value: unknown): string {
  if (value === undefined) return 'none';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value).replaceAll('"', '');
  // Values may be long, and a condition's message may not.
  return `the keys ${Object.keys(value).join(', ')}`;
}

const familiesOf = ({ ipFamilies = ['IPv4'] }: ServiceSpec) => ipFamilies.toSorted().join(' and ');

function conflictsOf(oldest: ServiceSpec, ordered: ServiceSpec[]): ExportConflict[] {
  const conflicts = PROPERTIES.flatMap(([field, reason, noun]) => {
    const others = ordered.filter(each => !isSame(each[field], oldest[field]));
    if (!others.length) return [];
    const names = others.map(each => each.cluster).join(', ');
    const message = `${oldest.cluster} differs from ${names} in ${noun}. The oldest export is ${oldest.cluster}'s, so importers get ${show(oldest[field])}.`;
    return [{ reason, message }];
  });
  if (ordered.every(each => familiesOf(each) === familiesOf(oldest))) return conflicts;
  const families = ordered.map(each => `${each.cluster} has ${familiesOf(each)}`).join(', ');
  const message = `The IP families differ: ${families}. Only IPv4 endpoints are imported.`;
  return [...conflicts, { reason: 'IPFamilyConflict', message }];
}

/** An export that names no order has no view on it. */
function orderConflicts([first, ...rest]: ServiceSpec[]): ExportConflict[] {
  const others = rest.filter(each => !isSame(each.prefer, first?.prefer));
  if (!first || !others.length) return [];
  const message = `${first.cluster} differs from ${others.map(each => each.cluster).join(', ')} in the clusters to prefer. The older export is ${first.cluster}'s, so importers prefer ${first.prefer?.join(', then ')}.`;
  return [{ reason: 'PreferConflict', message }];
}

/** Joins the clusters' exports of one name. The oldest wins; the cluster's name breaks a tie. */
export function mergeExports(exports: ServiceSpec[]): MergedService | undefined {
  const age = ({ exportedAt, cluster }: ServiceSpec) => `${exportedAt} ${cluster}`;
  const ordered = exports.toSorted((a, b) => (age(a) < age(b) ? -1 : 1));
  const [oldest] = ordered;
  if (!oldest) return undefined;

  const { ports, differences } = mergePorts(ordered);
  const ordering = ordered.filter(each => each.prefer);
  return {
    type: oldest.type,
    sessionAffinity: oldest.sessionAffinity,
    sessionAffinitySeconds: oldest.sessionAffinitySeconds,
    labels: oldest.labels,
    annotations: oldest.annotations,
    internalTrafficPolicy: oldest.internalTrafficPolicy,
    trafficDistribution: oldest.trafficDistribution,
    prefer: ordering[0]?.prefer,
    ports,
    hasIpv4: ordered.some(each => familiesOf(each).includes('IPv4')),
    clusters: ordered.map(each => each.cluster),
    conflicts: [
      ...(differences.length ? [{ reason: 'PortConflict', message: differences.join(' ') }] : []),
      ...(ordered.length > 1 ? conflictsOf(oldest, ordered) : []),
      ...orderConflicts(ordering),
    ],
  };
}
