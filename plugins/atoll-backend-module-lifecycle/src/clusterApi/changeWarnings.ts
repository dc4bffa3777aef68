import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { ClusterRequest } from '@atoll/backstage-plugin-atoll-node';
import { CapiClass, CapiCluster, ENGINE } from './clusterApiTypes';

/** Names the changes after which the engine replaces machines. */
function replacements({ provision }: ClusterRequest, previous?: Cluster): string[] {
  const before = previous?.spec.provision;
  if (!before) return [];
  if (before.class !== provision.class)
    return [
      `${ENGINE} replaces the machines whose templates differ in the class ${provision.class}`,
    ];
  return (provision.workers ?? [])
    .filter(pool => {
      const was = before.workers?.find(each => each.name === pool.name);
      return (
        was && (was.failureDomain !== pool.failureDomain || (pool.class ?? was.class) !== was.class)
      );
    })
    .map(pool => `${ENGINE} may replace the machines of the pool ${pool.name}`);
}

function unknownDomains({ provision }: ClusterRequest, live?: CapiCluster): string[] {
  const known = live?.status?.failureDomains?.map(each => each.name) ?? [];
  return (provision.workers ?? [])
    .filter(({ failureDomain }) => failureDomain && known.length && !known.includes(failureDomain))
    .map(
      pool =>
        `The pool ${pool.name} asks for the failure domain ${pool.failureDomain}, and the cluster has ${known.join(', ')}`,
    );
}

/** What Cluster API takes, and may not be meant. */
export function changeWarnings(
  request: ClusterRequest,
  previous: Cluster | undefined,
  { metadata, spec }: CapiClass,
  live?: CapiCluster,
): string[] {
  const { version } = request.provision;
  const isUnlisted =
    previous && version !== previous.spec.provision?.version && !spec.kubernetesVersions;
  const unlisted = `The class ${metadata.name} lists no versions, so make sure that it has machines for ${version}. ${ENGINE} takes no upgrade back`;
  return [
    ...replacements(request, previous),
    ...unknownDomains(request, live),
    ...(isUnlisted ? [unlisted] : []),
  ];
}
