import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { clusterLinks, ResourceLink } from '../resources/ResourceLink';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN, STATE_FACET } from '../resources/ResourceTable';

/** Of one project, or of all. */
export function NamespacesPanel({ project }: { project?: string }) {
  const offer = { makes: projectNamespaceKind, project };
  const add = (
    <>
      <TemplateButton {...offer} variant="secondary" template="atoll-import-namespace">
        Import a namespace
      </TemplateButton>
      <TemplateButton {...offer} template="atoll-new-namespace">
        New namespace
      </TemplateButton>
    </>
  );
  return (
    <Panel title="Namespaces" action={add}>
      <ResourceTable
        kind={projectNamespaceKind}
        what="namespaces"
        only={{ project }}
        pageSize={10}
        facets={[
          ...(project ? [] : [{ column: 'project', label: 'project' }]),
          { column: 'clusters', label: 'cluster' },
          STATE_FACET,
        ]}
        columns={[
          NAME_COLUMN,
          !project && {
            label: 'Project',
            sort: 'project',
            cell: ({ metadata }) => <ResourceLink kind="Project" name={metadata.project ?? ''} />,
          },
          {
            label: 'Clusters',
            sort: 'clusters',
            cell: ({ spec }) => clusterLinks(spec.clusters.map(each => each.name)),
          },
          STATE_COLUMN,
        ]}
        empty={`There are none yet. ${project ? "The project's" : "A project's"} admins make them.`}
      />
    </Panel>
  );
}
