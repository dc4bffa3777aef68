import {
  ClusterSet,
  ExtensionInstall,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { MESH_NAMESPACE } from '@atoll/broker';

export const BROKER_CHART = 'atoll-broker';
export const MESH_CHART = 'atoll-mesh';

export const managerOf = ({ metadata }: ClusterSet) => `ClusterSet "${metadata.name}"`;

/** All sets share one release of the broker's chart. */
export function putBrokerInstall(resources: ResourceWriter, global: string) {
  return resources.put(
    extensionInstallKind,
    {
      metadata: { name: BROKER_CHART },
      spec: { extension: BROKER_CHART, cluster: global, namespace: 'atoll-system', values: {} },
    },
    { managedBy: 'the cluster sets' },
  );
}

export function putMeshInstall(
  resources: ResourceWriter,
  set: ClusterSet,
  cluster: string,
  values: { image: string; brokerRevision: string; dnsWiring: string },
) {
  return resources.put(
    extensionInstallKind,
    {
      metadata: { name: `${MESH_CHART}.${cluster}` },
      spec: {
        extension: MESH_CHART,
        cluster,
        namespace: MESH_NAMESPACE,
        values: { ...values, clusterName: cluster, cable: set.spec.cable },
      },
    },
    { managedBy: managerOf(set) },
  );
}

/** The set's installs of the agents, by cluster. */
export async function meshInstallsOf(resources: ResourceWriter, set: ClusterSet) {
  const installs = await resources.list(extensionInstallKind);
  return new Map<string, ExtensionInstall>(
    installs
      .filter(install => install.metadata.managedBy === managerOf(set))
      .map(install => [install.spec.cluster, install]),
  );
}
