import {
  backs,
  ExportRules,
  grantsFor,
  isPodAddress,
  isSamePort,
  judgeExport,
  MergedService,
  mergeExports,
  routedAddress,
  ServiceSpec,
} from '@atoll/broker';
import { Endpoints } from '../exports/endpointsOf';

export interface ImportInputs {
  /** The importing cluster. */
  cluster: string;
  services: ServiceSpec[];
  /** Exports as they were last imported, from members whose records may not all be back yet. */
  standing?: ServiceSpec[];
  /** By the name of the record that each comes from. */
  endpoints: Map<string, Endpoints>;
  /** This cluster's own ServiceExport asks for it. */
  prefersLocal?: boolean;
  /** The members that no tunnel reaches. */
  unreachable?: string[];
  rules: ExportRules;
}

export interface ImportPlan extends MergedService {
  endpoints: Map<string, Endpoints>;
  /** When the last grant behind it ends, if all of them do. */
  expiresAt?: string;
}

/** Keeps only what the hub's records bear out. `undefined` means that there is no import. */
export function planImport(inputs: ImportInputs): ImportPlan | undefined {
  const { cluster, services, standing = [], rules } = inputs;
  const isPinned = rules.policy.exports === 'approval';
  const memberOf = (name: string) => rules.members.find(each => each.cluster === name);
  const exports = services.flatMap(each => judgeExport(each, rules, cluster).allowed ?? []);
  const kept = standing.filter(
    each =>
      memberOf(each.cluster) &&
      !services.some(other => other.cluster === each.cluster) &&
      (!isPinned || grantsFor(each, rules, cluster).length),
  );
  const merged = mergeExports([...exports, ...kept]);
  if (!merged) return undefined;

  const endpoints = new Map<string, Endpoints>();
  for (const [record, spec] of inputs.endpoints) {
    const source = exports.find(each => each.cluster === spec.cluster);
    const member = memberOf(spec.cluster);
    if (!source || !member) continue;

    // kube-proxy matches ports by name, so a port that lost the merge must leave the slice.
    const served = source.ports.filter(port => merged.ports.some(won => isSamePort(won, port)));
    const usable = (inputs.unreachable?.includes(spec.cluster) ? [] : spec.endpoints).filter(
      ({ address }) => isPodAddress(member, address),
    );
    const asRouted = (each: (typeof usable)[number]) => ({
      ...each,
      address: routedAddress(member, each.address),
    });
    endpoints.set(record, {
      ...spec,
      ports: served.flatMap(port => spec.ports.find(each => backs(each, port, isPinned)) ?? []),
      endpoints: spec.cluster === cluster ? usable : usable.map(asRouted),
    });
  }
  const prefersLocal = inputs.prefersLocal || merged.trafficDistribution?.startsWith('Prefer');
  const order = [...(merged.prefer ?? []), ...(prefersLocal ? [cluster] : [])];
  if (merged.type === 'ClusterSetIP') for (const each of order) yieldTo(each, endpoints);

  const ends = [...exports, ...kept]
    .flatMap(each => grantsFor(each, rules, cluster))
    .map(grant => (grant.expiresAt ? Date.parse(grant.expiresAt) : Infinity));
  const end = isPinned ? Math.max(...ends) : Infinity;
  return { ...merged, endpoints, expiresAt: end < Infinity ? new Date(end).toJSON() : undefined };
}

/** Takes from the other clusters each port that a ready endpoint of this one serves. */
function yieldTo(cluster: string, endpoints: Map<string, Endpoints>): void {
  const servedHere = new Set(
    [...endpoints.values()]
      .filter(spec => spec.cluster === cluster && spec.endpoints.some(each => each.ready))
      .flatMap(spec => spec.ports.map(port => port.name)),
  );
  for (const [record, spec] of endpoints) {
    if (spec.cluster === cluster) continue;
    endpoints.set(record, {
      ...spec,
      ports: spec.ports.filter(port => !servedHere.has(port.name)),
    });
  }
}
