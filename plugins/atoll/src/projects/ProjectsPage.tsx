import { projectKind, projectNamespaceKind, roleIn } from '@atoll/backstage-plugin-atoll-common';
import { Container, Flex } from '@backstage/ui';
import { useCaller, useResources } from '../api/queries';
import { Section } from '../layout/Section';
import { TemplateButton } from '../layout/TemplateButton';
import { CatalogLink } from '../resources/CatalogLink';
import { ReadyState } from '../resources/ReadyState';
import { ResourceTable } from '../resources/ResourceTable';
import { EnforceButton } from './EnforceButton';
import { KubeconfigButton } from './KubeconfigButton';
import { Budget, NamespaceQuota } from './quotas';

export function ProjectsPage() {
  const caller = useCaller();
  const isAdmin = caller?.platformRole === 'admin';
  const ownsOne = isAdmin || caller?.projects.some(({ role }) => role === 'admin');
  return (
    <Container>
      <Section
        title="Projects"
        action={
          isAdmin && <TemplateButton template="atoll-new-project">New project</TemplateButton>
        }
      >
        <ResourceTable
          query={useResources(projectKind)}
          wide={['Budget']}
          columns={{
            Name: ({ metadata }) => <CatalogLink kind="System" name={metadata.name} />,
            Owner: ({ spec }) => spec.owner.replace(/^\w+:default\//, ''),
            'Your role': ({ metadata }) =>
              caller && (roleIn(caller, metadata.name) ?? `platform ${caller.platformRole}`),
            Budget: project => <Budget project={project} />,
            State: project => <ReadyState resource={project} />,
          }}
          empty="You are in no project yet. A platform admin makes one for your team."
        />
      </Section>
      <Section
        title="Namespaces"
        action={
          ownsOne && (
            <Flex gap="2">
              <TemplateButton template="atoll-import-namespace">Import a namespace</TemplateButton>
              <TemplateButton template="atoll-new-namespace">New namespace</TemplateButton>
            </Flex>
          )
        }
      >
        <ResourceTable
          query={useResources(projectNamespaceKind)}
          wide={['Quota', 'State']}
          columns={{
            Name: ({ metadata }) => metadata.name,
            Project: ({ metadata }) => metadata.project,
            Quota: namespace => <NamespaceQuota namespace={namespace} />,
            State: namespace => <ReadyState resource={namespace} />,
            Actions: namespace => (
              <Flex gap="2" style={{ flexWrap: 'wrap' }}>
                <KubeconfigButton namespace={namespace} />
                <EnforceButton namespace={namespace} />
              </Flex>
            ),
          }}
          empty="Your projects have no namespaces yet."
        />
      </Section>
    </Container>
  );
}
