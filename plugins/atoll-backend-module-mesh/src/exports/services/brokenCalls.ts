import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';

/**
 * What is known to keep an importer's pods from a service, with the cluster where it is.
 * @param exporters Those with a ready endpoint.
 */
export function brokenCalls(
  members: NonNullable<ClusterSet['status']['members']>,
  { exporters, importers }: { exporters: string[]; importers: string[] },
): string[] {
  const faultsOf = (cluster: string) => members.find(each => each.name === cluster)?.faults ?? {};
  const problems = importers.flatMap(importer => {
    const { dns, tunnels = [] } = faultsOf(importer);
    // Callers are sent only to the exporters that a tunnel reaches.
    const reached = exporters.filter(each => !tunnels.includes(each));
    const remote = reached.filter(each => each !== importer);
    return [
      ...(reached.length ? [] : [`${importer} has no tunnel to ${exporters.join(' or ')}`]),
      ...(remote.length ? [importer, ...remote] : []).flatMap(cluster => {
        const { nodes } = faultsOf(cluster);
        return nodes ? `${cluster}: ${nodes}` : [];
      }),
      ...(dns ? [`${importer}: DNS: ${dns}`] : []),
    ];
  });
  return [...new Set(problems)];
}
