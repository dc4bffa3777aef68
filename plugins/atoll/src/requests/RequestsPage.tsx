import { exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Container } from '@backstage/ui';
import { useCaller, useResources } from '../api/queries';
import { Section } from '../layout/Section';
import { TemplateButton } from '../layout/TemplateButton';
import { ReadyState } from '../resources/ReadyState';
import { ResourceTable } from '../resources/ResourceTable';
import { Decisions } from './Decisions';

export function RequestsPage() {
  const caller = useCaller();
  const mayAsk = caller?.platformRole === 'admin' || caller?.projects.some(p => p.role === 'admin');
  return (
    <Container>
      <Section
        title="Export requests"
        action={
          mayAsk && (
            <TemplateButton template="atoll-export-service">Export a service</TemplateButton>
          )
        }
      >
        <ResourceTable
          query={useResources(exportRequestKind)}
          wide={['State']}
          columns={{
            Service: ({ spec }) => `${spec.namespace}/${spec.service}`,
            Project: ({ metadata }) => metadata.project,
            Route: ({ spec }) =>
              `${spec.clusters.join(', ')} → ${spec.consumers?.join(', ') ?? 'the whole set'}`,
            Reason: ({ spec }) => spec.reason,
            State: request => <ReadyState resource={request} />,
            Decision: request => <Decisions request={request} />,
          }}
          empty="Your projects have asked for no exports."
        />
      </Section>
    </Container>
  );
}
