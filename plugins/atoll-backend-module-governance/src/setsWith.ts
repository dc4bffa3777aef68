import { clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

/** The sets that have one of these clusters. A reconciler then sleeps through changes of all others. */
export const setsWith = (resources: ResourceReader, clusters: string[]) =>
  resources.list(clusterSetKind, {
    ignoreStatus: true,
    where: ({ spec }) => spec.clusters.some(name => clusters.includes(name)),
  });
