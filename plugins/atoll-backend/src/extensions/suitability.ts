import { Cluster, describeResource, ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import { runsOn } from '@atoll/backstage-plugin-atoll-node';
import { CatalogEntry, ChartCatalog } from './catalog/ChartCatalog';
import { Chart } from './catalog/readChart';

type Catalog = Pick<ChartCatalog, 'find'>;

/** The version that it runs, and the one that it is being brought to. */
const versionsOf = ({ spec, status }: Cluster) => [status.version, spec.provision?.version];

export function newestFor({ versions }: CatalogEntry, clusters: Cluster[]): string {
  const suiting = versions.filter(({ kubernetes }) =>
    clusters.flatMap(versionsOf).every(each => runsOn(kubernetes, each)),
  );
  return (suiting[0] ?? versions[0])?.version ?? '';
}

export function versionProblem({ name, version, kubernetes }: Chart, cluster: Cluster) {
  const outside = versionsOf(cluster).find(each => !runsOn(kubernetes, each));
  return (
    outside &&
    `${name} ${version} needs Kubernetes ${kubernetes}, and ${cluster.metadata.name} has ${outside}`
  );
}

/** Says why the cluster cannot get an extension that it does not have yet. */
export function newInstallProblem(
  catalog: Catalog,
  entry: CatalogEntry,
  { metadata, spec }: Cluster,
  installs: ExtensionInstall[],
) {
  if (!entry.roles.includes(spec.role)) {
    return `${entry.name} suits ${entry.roles.join(' and ')} clusters, and ${metadata.name} is a ${spec.role} one`;
  }
  const there = installs.filter(each => each.spec.cluster === metadata.name);
  for (const other of there) {
    const { extension } = other.spec;
    const described = describeResource(other.kind, other.metadata);
    if (extension === entry.name) return `${described} already installs it on ${metadata.name}`;
    if (
      entry.conflictsWith.includes(extension) ||
      catalog.find(extension)?.conflictsWith.includes(entry.name)
    ) {
      return `${entry.name} conflicts with ${extension}, which ${described} installs on ${metadata.name}`;
    }
  }
  const missing = entry.dependsOn.filter(
    name => !there.some(each => each.spec.extension === name && !each.metadata.deletionTimestamp),
  );
  return missing.length
    ? `${entry.name} needs ${missing.join(' and ')} on ${metadata.name} first`
    : undefined;
}

/** The installs on its cluster that need it. */
export function dependentsOf(
  catalog: Catalog,
  { spec }: ExtensionInstall,
  installs: ExtensionInstall[],
): string[] {
  return installs
    .filter(each => each.spec.cluster === spec.cluster && !each.metadata.deletionTimestamp)
    .filter(each => catalog.find(each.spec.extension)?.dependsOn.includes(spec.extension))
    .map(each => describeResource(each.kind, each.metadata));
}
