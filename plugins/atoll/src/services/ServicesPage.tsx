import { dnsNameOf, exportedServiceKind } from '@atoll/backstage-plugin-atoll-common';
import { Container } from '@backstage/ui';
import { useResources } from '../api/queries';
import { CopyableText } from '../layout/CopyableText';
import { Section } from '../layout/Section';
import { CatalogLink } from '../resources/CatalogLink';
import { formatPorts } from '../resources/formatting';
import { ResourceTable } from '../resources/ResourceTable';
import { formatConflicts, formatExporters, formatImporters } from './formatting';

export function ServicesPage() {
  return (
    <Container>
      <Section title="Exported services">
        <ResourceTable
          query={useResources(exportedServiceKind)}
          wide={['DNS name', 'Conflicts']}
          columns={{
            'DNS name': ({ spec }) => <CopyableText text={dnsNameOf(spec)} />,
            Ports: ({ spec }) => formatPorts(spec.ports),
            Project: ({ spec }) =>
              spec.project && <CatalogLink kind="System" name={spec.project} />,
            Endpoints: formatExporters,
            'Imported by': formatImporters,
            Conflicts: formatConflicts,
          }}
          empty="No service is exported from your projects' clusters. The catalog lists all others."
        />
      </Section>
    </Container>
  );
}
