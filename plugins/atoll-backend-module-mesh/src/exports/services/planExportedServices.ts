import {
  ClusterSet,
  ExportedService,
  exportedServiceName,
} from '@atoll/backstage-plugin-atoll-common';
import {
  ExportRules,
  grantsFor,
  judgeExport,
  mergeExports,
  serviceKey,
  ServiceSpec,
} from '@atoll/broker';

/** One spec, by its resource's name, for each name that a member offers and the rules allow. */
export function planExportedServices(
  { metadata, spec }: ClusterSet,
  offers: ServiceSpec[],
  allRules: ExportRules,
  projects: Map<string, string | undefined>,
): Map<string, ExportedService['spec']> {
  const clusterSet = metadata.name;
  const grants = Map.groupBy(allRules.grants, serviceKey);
  const planned = new Map<string, ExportedService['spec']>();
  for (const [key, rivals] of Map.groupBy(offers, serviceKey)) {
    const rules = { ...allRules, grants: grants.get(key) ?? [] };
    const exports = rivals.flatMap(offer => judgeExport(offer, rules).allowed ?? []);
    const merged = mergeExports(exports);
    if (!merged || !exports[0]) continue;
    const { namespace, service } = exports[0];
    const named = exports
      .flatMap(offer => grantsFor(offer, rules))
      .flatMap(each => each.only?.projects ?? []);
    planned.set(exportedServiceName({ clusterSet, namespace, service }), {
      clusterSet,
      namespace,
      service,
      project: projects.get(namespace),
      clusters: merged.clusters.toSorted(),
      consumers: spec.clusters.filter(member =>
        exports.some(offer => judgeExport(offer, rules, member).allowed),
      ),
      projects: named.length ? [...new Set(named)].sort() : undefined,
      type: merged.type,
      ports: merged.ports.map(({ name, protocol, port }) => ({ name, protocol, port })),
    });
  }
  return planned;
}
