import { clusterKind, ClusterSet, outageOf } from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { activeGateway, outermostCidrs } from '@atoll/broker';
import { agreedConnections } from './agreedConnections';
import { MemberFacts } from './memberStates';

/** Keeps `status.mesh` on the set's members, and takes it from former ones. */
export async function syncClusterStatuses(
  { metadata, spec }: ClusterSet,
  { clusters, gateways, tunnels, reports }: MemberFacts,
  members: NonNullable<ClusterSet['status']['members']>,
  resources: ResourceWriter,
): Promise<void> {
  // The report of a cluster that is cut off may be old.
  const current = tunnels.filter(report =>
    clusters.some(each => each.metadata.name === report.cluster && !outageOf(each)),
  );
  for (const { metadata: cluster, status } of clusters) {
    if (spec.clusters.includes(cluster.name)) {
      const active = spec.cable === 'none' ? undefined : activeGateway(gateways, cluster.name);
      const report = active && tunnels.find(each => each.cluster === cluster.name);
      // A subnet stays though its last node goes, so that no report can take a route away.
      const subnets = outermostCidrs([
        ...(status.mesh?.subnets ?? []),
        ...(report?.nodes?.subnets ?? []),
      ]);
      const mesh = {
        clusterSet: metadata.name,
        problem: members.find(each => each.name === cluster.name && !each.ready)?.message,
        activeGateway: active?.node,
        connectedTo: active?.connectedTo ?? [],
        connections: report && agreedConnections(report, current),
        subnets: status.dataplane?.sharesSubnet && subnets.length ? subnets : undefined,
        dns: reports.find(each => each.cluster === cluster.name)?.dns,
      };
      await resources.patchStatus(clusterKind, cluster, { mesh });
    } else if (status.mesh?.clusterSet === metadata.name) {
      await resources.patchStatus(clusterKind, cluster, { mesh: undefined });
    }
  }
}
