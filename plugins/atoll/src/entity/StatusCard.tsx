import {
  AtollApiError,
  clusterKind,
  clusterSetKind,
  DNS_NAME_ANNOTATION,
  exportedServiceKind,
  KIND_ANNOTATION,
  NAME_ANNOTATION,
  networkOf,
  PORTS_ANNOTATION,
  PROJECT_ANNOTATION,
  projectKind,
  projectNamespaceKind,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useEntity } from '@backstage/plugin-catalog-react';
import { Card, CardBody, CardHeader, Link, Skeleton, Text } from '@backstage/ui';
import { ReactNode } from 'react';
import { useResource } from '../api/queries';
import { formatConnection } from '../clusters/formatConnection';
import { CopyableText } from '../layout/CopyableText';
import { Facts } from '../layout/Facts';
import { KubeconfigButton } from '../projects/KubeconfigButton';
import { Budget, NamespaceQuota } from '../projects/quotas';
import { formatNodes, formatPairs } from '../resources/formatting';
import { ReadyState } from '../resources/ReadyState';
import { formatConflicts, formatExporters, formatImporters } from '../services/formatting';

function cardFor<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  factsOf: (resource: Resource<Spec, Status>) => Record<string, ReactNode>,
) {
  function Details({ annotations }: { annotations: Record<string, string> }) {
    const name = {
      name: annotations[NAME_ANNOTATION] ?? '',
      project: annotations[PROJECT_ANNOTATION],
    };
    const { data, error } = useResource(kind, name);
    const dnsName = annotations[DNS_NAME_ANNOTATION];
    const isDenied = error instanceof AtollApiError && error.status === 403;
    const problem = isDenied ? 'Only people with a role for it see more.' : error?.message;
    return (
      <Facts
        facts={{
          'DNS name': dnsName && <CopyableText text={dnsName} />,
          Ports: annotations[PORTS_ANNOTATION],
          State: problem ?? (data ? <ReadyState resource={data} /> : <Skeleton height={20} />),
          ...(data && !error && factsOf(data)),
        }}
      />
    );
  }
  return [kind.kind, Details] as const;
}

const DETAILS = [
  cardFor(clusterKind, cluster => ({
    Version: cluster.status.version && `${cluster.status.distribution} ${cluster.status.version}`,
    Steps: cluster.status.progress?.steps
      .filter(step => step.state !== 'Done')
      .map(({ name, state }) => <div key={name}>{`${name}: ${state.toLowerCase()}`}</div>),
    Connection:
      cluster.status.connection && (cluster.status.connection.server ?? 'Through its connector'),
    Nodes: formatNodes(cluster),
    Capacity: formatPairs(cluster.status.capacity),
    'Atoll may manage': cluster.status.capabilities?.join(', '),
    Labels: formatPairs(cluster.metadata.labels, '='),
    Links: cluster.spec.links?.map(({ title, url }) => (
      <div key={url}>
        <Link href={url}>{title || url}</Link>
      </div>
    )),
    'Pod range': networkOf(cluster).podCidrs.join(', '),
    'Service range': networkOf(cluster).serviceCidrs.join(', '),
    'Cluster set': cluster.status.mesh?.clusterSet,
    'Active gateway': cluster.status.mesh?.activeGateway,
    Tunnels: cluster.status.mesh?.connections?.map(each => (
      <div key={each.cluster}>{formatConnection(each)}</div>
    )),
    'Packets refused': cluster.status.mesh?.droppedPackets?.toLocaleString('en'),
    DNS: cluster.status.mesh?.dns?.problem,
  })),
  cardFor(clusterSetKind, ({ spec, status }) => ({
    Exports: spec.exports,
    Network: spec.network,
    Cable: spec.cable,
    Globalnet: spec.globalnet
      ? status.ranges?.map(({ cluster, globalCidrs = [] }) => (
          <div key={cluster}>
            {cluster}: {globalCidrs.map(each => `${each.local} as ${each.global}`).join(', ')}
          </div>
        ))
      : undefined,
  })),
  cardFor(projectKind, project => ({
    Budget: <Budget project={project} />,
    'Pod Security': project.spec.policy?.podSecurity ?? 'baseline',
    Members: project.spec.members.map(({ ref, role }) => `${ref} (${role})`).join(', '),
  })),
  cardFor(projectNamespaceKind, namespace => ({
    Quota: <NamespaceQuota namespace={namespace} />,
    Access: <KubeconfigButton namespace={namespace} />,
  })),
  cardFor(exportedServiceKind, service => ({
    'Ready endpoints': formatExporters(service),
    'Imported by': formatImporters(service),
    Conflicts: formatConflicts(service),
    'Cluster set': service.spec.clusterSet,
  })),
];

export function StatusCard() {
  const { annotations = {} } = useEntity().entity.metadata;
  const Details = DETAILS.find(([kind]) => kind === annotations[KIND_ANNOTATION])?.[1];
  if (!Details) return null;
  return (
    <Card>
      <CardHeader>
        <Text as="h3" variant="title-x-small" weight="bold">
          Atoll
        </Text>
      </CardHeader>
      <CardBody>
        <Details annotations={annotations} />
      </CardBody>
    </Card>
  );
}
