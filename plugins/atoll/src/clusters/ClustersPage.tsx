import { clusterKind, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { Container } from '@backstage/ui';
import { useCaller, useResources } from '../api/queries';
import { Section } from '../layout/Section';
import { CatalogLink } from '../resources/CatalogLink';
import { formatNodes } from '../resources/formatting';
import { ReadyState } from '../resources/ReadyState';
import { ResourceTable } from '../resources/ResourceTable';
import { AddCluster } from './AddCluster';
import { ImportHelp } from './ImportHelp';

const ROLES = { global: 'Global', workload: 'Workload', 'third-party': 'Managed' };

export function ClustersPage() {
  const isAdmin = useCaller()?.platformRole === 'admin';
  return (
    <Container>
      <Section title="Clusters" action={isAdmin && <AddCluster />}>
        <ResourceTable
          query={useResources(clusterKind)}
          wide={['State']}
          columns={{
            Name: ({ metadata }) => <CatalogLink kind="Resource" name={metadata.name} />,
            Type: ({ spec, status }) => `${ROLES[spec.role]}, ${status.connection?.mode}`,
            Version: ({ status }) => status.version,
            Nodes: formatNodes,
            'Active gateway': ({ status }) => status.mesh?.activeGateway,
            State: cluster => <ReadyState resource={cluster} />,
          }}
          empty={isAdmin ? <ImportHelp /> : 'You see a cluster once one of your projects is on it.'}
        />
      </Section>
      <Section title="Cluster sets">
        <ResourceTable
          query={useResources(clusterSetKind)}
          wide={['State']}
          columns={{
            Name: ({ metadata }) => metadata.name,
            Members: ({ spec }) => spec.clusters.join(', '),
            Exports: ({ spec }) => (spec.exports === 'open' ? 'Open' : 'By approval'),
            Network: ({ spec }) => spec.network,
            Cable: ({ spec }) => spec.cable,
            State: set => <ReadyState resource={set} />,
          }}
          empty="There is none that you may see. A cluster set joins clusters into one network."
        />
      </Section>
    </Container>
  );
}
