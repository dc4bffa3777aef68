import {
  Cluster,
  describeResource,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceReader } from '@atoll/backstage-plugin-atoll-node';
import { pausedForMs } from '@atoll/kube';

/** A cluster's removal gives up on what stays there for minutes, and would never release these. */
export async function pausedOn({ metadata: { name } }: Cluster, resources: ResourceReader) {
  const namespaces = await resources.list(projectNamespaceKind, {
    where: ({ status }) => Boolean(status.clusters?.some(each => each.name === name)),
  });
  const installs = await resources.list(extensionInstallKind, {
    where: ({ spec }) => spec.cluster === name,
  });
  return [...namespaces, ...installs]
    .filter(each => pausedForMs(each))
    .map(each => `${describeResource(each.kind, each.metadata)} is paused. End its pause first`);
}
