import { Cluster, networkOf, WorkerPool } from '@atoll/backstage-plugin-atoll-common';
import { Link } from '@backstage/ui';
import { Note } from '../layout/boxes';
import { lines } from '../layout/Facts';
import { Status } from '../layout/Status';
import { DroppedPackets } from '../network/DroppedPackets';
import { formatMemory, formatNodes, formatPairs, shortRef } from '../resources/formatting';
import { ResourceLink } from '../resources/ResourceLink';

const ROLES: Record<string, string> = {
  global: 'Global',
  workload: 'Workload',
  'third-party': 'Managed',
};

export const roleInWords = (role: string) => ROLES[role] ?? role;

const describePool = ({ name, replicas, autoscale }: WorkerPool) =>
  `${name}: ${autoscale ? `${autoscale.min} to ${autoscale.max}, autoscaled` : replicas}`;

export function clusterFacts(cluster: Cluster) {
  const { metadata, spec, status } = cluster;
  const { capacity, connection, placement } = status;
  const type = spec.provision?.controlPlane?.type ?? 'dedicated';
  const origin = placement
    ? [type === 'dedicated' && placement.infrastructure, `${type} control plane`]
    : [connection?.mode];
  return {
    Description: spec.description,
    Type: [roleInWords(spec.role), ...origin].filter(Boolean).join(', '),
    Class: spec.provision?.class,
    Pools: lines(spec.provision?.workers?.map(describePool)),
    Version: status.version ? `${status.distribution} ${status.version}` : spec.provision?.version,
    Nodes: formatNodes(cluster),
    Capacity:
      capacity && `${capacity.cpu} CPU, ${formatMemory(capacity.memory)}, ${capacity.pods} pods`,
    Owner: spec.owner && shortRef(spec.owner),
    Labels: formatPairs(metadata.labels, '='),
    Links: spec.links?.map(({ title, url }) => (
      <div key={url}>
        <Link href={url}>{title || url}</Link>
      </div>
    )),
  };
}

export function clusterNetworkFacts(cluster: Cluster) {
  const { connection, mesh, dataplane, joinedSet } = cluster.status;
  const asked = cluster.spec.provision?.clusterSet;
  const noSet = asked && asked !== joinedSet ? `Joins ${asked} once it is ready` : 'None';
  return {
    'API server': connection && (connection.server ?? 'Through its connector'),
    'Pod range': networkOf(cluster).podCidrs.join(', '),
    'Service range': networkOf(cluster).serviceCidrs.join(', '),
    CNI: dataplane?.cni,
    'Cluster set': mesh ? <ResourceLink kind="ClusterSet" name={mesh.clusterSet} /> : noSet,
    Mesh: mesh?.problem && (
      <>
        <Status tone="warning">Not ready</Status>
        <Note>{mesh.problem}</Note>
      </>
    ),
    'Active gateway': mesh?.activeGateway,
    'Packets refused': mesh?.activeGateway && <DroppedPackets cluster={cluster} />,
  };
}
