import { ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from './ResourceAccess';

const byMember = ({ spec }: ClusterSet) => spec.clusters;

/** The sets that have one of these clusters. A planner then sleeps through changes of all others. */
export const setsWith = (resources: ResourceReader, clusters: string[]) =>
  resources.list(clusterSetKind, { indexBy: byMember, keys: clusters, ignoreStatus: true });

/** A cluster is in one set at most. */
export const setOf = async (resources: ResourceReader, cluster: string) =>
  (await setsWith(resources, [cluster])).at(0);
