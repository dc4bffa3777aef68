import {
  Cluster,
  ClusterSet,
  ExtensionInstall,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ResourceWriter } from '@atoll/backstage-plugin-atoll-node';
import { MESH_NAMESPACE } from '@atoll/broker';
import { compact } from 'lodash';
import { MemberAgents } from './planAgents';

export const BROKER_CHART = 'atoll-broker';
export const MESH_CHART = 'atoll-mesh';

export const managerOf = ({ metadata }: ClusterSet) => `ClusterSet "${metadata.name}"`;

/** All sets share one Helm release of the broker's chart. It runs no pod, and follows the hub that writes its records. */
export function putBrokerInstall(resources: ResourceWriter, global: string, version: string) {
  return resources.put(
    extensionInstallKind,
    {
      metadata: { name: BROKER_CHART },
      spec: {
        extension: BROKER_CHART,
        version,
        cluster: global,
        namespace: 'atoll-system',
        values: {},
      },
    },
    { managedBy: 'the cluster sets' },
  );
}

export function putMeshInstall(
  resources: ResourceWriter,
  set: ClusterSet,
  { metadata: { name: cluster }, spec: { mesh } }: Cluster,
  { image, brokerRevision, ...helmRelease }: MemberAgents & { brokerRevision: string },
) {
  const values = {
    ...{ image, brokerRevision, clusterName: cluster, cable: set.spec.cable },
    dnsWiring: mesh?.dns ?? 'auto',
    ...(mesh?.loadBalancer && { loadBalancer: { enabled: true, ...mesh.loadBalancer } }),
    ...(mesh?.monitoring && { monitoring: { enabled: true, ...mesh.monitoring } }),
  };
  const where = { cluster, namespace: MESH_NAMESPACE, managedElsewhere: mesh?.managedElsewhere };
  return resources.put(
    extensionInstallKind,
    {
      metadata: { name: `${MESH_CHART}.${cluster}` },
      spec: { extension: MESH_CHART, ...helmRelease, ...where, values },
    },
    { managedBy: managerOf(set) },
  );
}

const byManager = ({ metadata }: ExtensionInstall) => compact([metadata.managedBy]);

/** The set's installs of the agents, by cluster. */
export async function meshInstallsOf(resources: ResourceWriter, set: ClusterSet) {
  const installs = await resources.list(extensionInstallKind, {
    indexBy: byManager,
    keys: [managerOf(set)],
  });
  return new Map<string, ExtensionInstall>(
    installs.map(install => [install.spec.cluster, install]),
  );
}
