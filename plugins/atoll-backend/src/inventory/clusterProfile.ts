import { Cluster, outageOf, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { KubeConnection, KubeObject, KubeType } from '@atoll/kube';

const MANAGER = 'atoll';
const UNHEALTHY = 'Unreachable';

export interface ProfileStatus {
  conditions: {
    type: string;
    status: string;
    reason: string;
    message: string;
    lastTransitionTime?: string;
  }[];
  version?: { kubernetes: string };
  properties: { name: string; value: string }[];
  accessProviders?: { name: string; cluster: Record<string, string | undefined> }[];
}

export interface ClusterProfile extends KubeObject {
  spec?: { displayName: string; clusterManager: { name: string } };
  status?: ProfileStatus;
}

export const clusterProfileType: KubeType<ClusterProfile> = {
  apiVersion: 'multicluster.x-k8s.io/v1alpha1',
  kind: 'ClusterProfile',
};

export const profileOf = (
  { metadata: { name, labels } }: Cluster,
  namespace: string,
): ClusterProfile => ({
  ...clusterProfileType,
  metadata: { name, namespace, labels: { ...labels, 'x-k8s.io/cluster-manager': MANAGER } },
  spec: { displayName: name, clusterManager: { name: MANAGER } },
});

/** A cluster's own message may contain an address or a remedy, which is not for every reader of the profiles. */
function healthOf(cluster: Cluster): Omit<ProfileStatus['conditions'][0], 'type'> {
  const outage = outageOf(cluster);
  if (!outage && cluster.status.identity && readyCondition(cluster)?.status !== 'Unknown')
    return { status: 'True', reason: 'Connected', message: 'Its API server answers the hub' };
  return outage?.reason === UNHEALTHY
    ? { status: 'False', reason: UNHEALTHY, message: 'Its API server does not answer the hub' }
    : { status: 'Unknown', reason: outage?.reason ?? 'Pending', message: 'The hub cannot tell' };
}

export function profileStatusOf(
  cluster: Cluster,
  access?: Pick<KubeConnection, 'server' | 'ca' | 'serverName'> & { name: string },
): ProfileStatus {
  const { spec, status } = cluster;
  const properties = {
    'cluster.clusterset.k8s.io': cluster.metadata.name,
    'clusterset.k8s.io': status.mesh?.clusterSet,
    'atoll.dev/role': spec.role,
    'atoll.dev/owner': spec.owner,
    'atoll.dev/distribution': status.distribution,
    'atoll.dev/nodes': status.nodes?.total.toString(),
  };
  return {
    conditions: [{ type: 'ControlPlaneHealthy', ...healthOf(cluster) }],
    version: status.version ? { kubernetes: status.version.replace(/^v/, '') } : undefined,
    properties: Object.entries(properties).flatMap(([name, value]) =>
      value ? { name, value } : [],
    ),
    accessProviders: access && [
      {
        name: access.name,
        cluster: {
          server: access.server,
          'certificate-authority-data': access.ca && Buffer.from(access.ca).toString('base64'),
          'tls-server-name': access.serverName,
        },
      },
    ],
  };
}
