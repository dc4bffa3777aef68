import { ClusterSet, ExportRequest, Project } from '@atoll/backstage-plugin-atoll-common';

/** What a grant for this request does and does not restrict. */
export function describeExposure(
  { projects, clusters }: ExportRequest['spec'],
  set: ClusterSet,
  owner?: Project,
): string {
  if (set.spec.network === 'flat')
    return "This cluster set is flat: a grant controls where the name resolves, not the packets. Every member's pods can reach the Service's pods by address, with or without it.";
  if (!projects)
    return 'Only the granted consumers can send packets to it, but it admits every team there, and host-network processes too.';
  const limit =
    'From other clusters, only the pods of the admitted projects can send packets to it.';
  return owner?.spec.policy?.networkIsolation
    ? limit
    : `${limit} Inside ${clusters.join(' and ')}, any pod can, since the project has no networkIsolation.`;
}
