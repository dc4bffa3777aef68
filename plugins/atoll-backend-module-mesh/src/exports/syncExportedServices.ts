import {
  ClusterSet,
  exportedServiceKind,
  exportedServiceName,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { ExportRules, judgeExport, mergeExports, ServiceSpec } from '@atoll/broker';
import { managerOf } from '../clusterSets/installs';

/** Keeps one `ExportedService` for each name that a member offers and the rules allow. */
export async function syncExportedServices(
  set: ClusterSet,
  offers: ServiceSpec[],
  rules: ExportRules,
  resources: ResourceWriter,
): Promise<void> {
  const clusterSet = set.metadata.name;
  const allowed = offers.flatMap(offer => judgeExport(offer, rules).allowed ?? []);
  const byName = Map.groupBy(allowed, offer => exportedServiceName({ ...offer, clusterSet }));

  const projects = new Map(
    (await resources.list(projectNamespaceKind))
      .filter(({ spec }) => spec.clusters.some(({ name }) => set.spec.clusters.includes(name)))
      .map(({ metadata }) => [metadata.name, metadata.project]),
  );
  for (const [name, exports] of byName) {
    const merged = mergeExports(exports);
    if (!merged || !exports[0]) continue;
    const { namespace, service } = exports[0];
    const spec = {
      clusterSet,
      namespace,
      service,
      project: projects.get(namespace),
      clusters: merged.clusters.toSorted(),
      consumers: set.spec.clusters.filter(member =>
        exports.some(offer => judgeExport(offer, rules, member).allowed),
      ),
      type: merged.type,
      ports: merged.ports.map(({ name, protocol, port }) => ({ name, protocol, port })),
    };
    await resources.put(
      exportedServiceKind,
      { metadata: { name }, spec },
      { managedBy: managerOf(set) },
    );
  }

  for (const { metadata, spec } of await resources.list(exportedServiceKind)) {
    if (spec.clusterSet === clusterSet && !byName.has(metadata.name)) {
      await resources.delete(exportedServiceKind, metadata);
    }
  }
}
