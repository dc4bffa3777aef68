import { ProjectNamespace, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';

const byCluster = ({ spec }: ProjectNamespace) => spec.clusters.map(({ name }) => name);

/** The namespaces that ask to be on one of these clusters. */
export const namespacesOn = (resources: ResourceReader, clusters: string[]) =>
  resources.list(projectNamespaceKind, { indexBy: byCluster, keys: clusters });
