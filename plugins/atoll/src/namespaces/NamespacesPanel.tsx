import { projectNamespaceKind, roleIn } from '@atoll/backstage-plugin-atoll-common';
import { useCaller } from '../api/queries';
import { Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { clusterLinks, ResourceLink } from '../resources/ResourceLink';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN, STATE_FACET } from '../resources/ResourceTable';

/** Of one project, or of all. */
export function NamespacesPanel({ project }: { project?: string }) {
  const caller = useCaller();
  const sees = (name?: string) => caller && (caller.platformRole ?? roleIn(caller, name));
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
            cell: ({ metadata: { project: name = '' } }) =>
              sees(name) ? <ResourceLink kind="Project" name={name} /> : name,
          },
          {
            label: 'Clusters',
            sort: 'clusters',
            cell({ metadata, spec }) {
              const names = spec.clusters.map(each => each.name);
              return sees(metadata.project) ? clusterLinks(names) : names.join(', ');
            },
          },
          STATE_COLUMN,
        ]}
        empty={`There are none yet. ${project ? "The project's" : "A project's"} admins make them.`}
      />
    </Panel>
  );
}
