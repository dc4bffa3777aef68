import { projectKind, roleIn } from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { useCaller, useMayCreate } from '../api/queries';
import { askAction } from '../budgets/AskDialog';
import { Actions } from '../layout/Actions';
import { Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { NamespaceDetail } from '../namespaces/NamespaceDetail';
import { NamespacesPanel } from '../namespaces/NamespacesPanel';
import { ByParams } from '../resources/ByParams';
import { shortRef } from '../resources/formatting';
import { NAME_COLUMN, ResourceTable, STATE_COLUMN, STATE_FACET } from '../resources/ResourceTable';
import { FullestBudget } from './Budget';
import { ProjectDetail } from './ProjectDetail';

function Projects() {
  const caller = useCaller();
  const mayCreate = useMayCreate(projectKind);
  return (
    <>
      <Panel
        title="Projects"
        action={
          <>
            <Actions
              actions={[caller && !caller.platformRole && askAction('Ask for a project', {})]}
            />
            <TemplateButton makes={projectKind} template="atoll-new-project">
              New project
            </TemplateButton>
          </>
        }
      >
        <ResourceTable
          kind={projectKind}
          what="projects"
          pageSize={10}
          facets={[{ column: 'clusters', label: 'cluster' }, STATE_FACET]}
          columns={[
            NAME_COLUMN,
            {
              label: 'Owner',
              sort: 'owner',
              isMinor: true,
              cell: ({ spec }) => shortRef(spec.owner),
            },
            {
              label: 'Your role',
              isMinor: true,
              cell: ({ metadata }) =>
                caller && (roleIn(caller, metadata.name) ?? `platform ${caller.platformRole}`),
            },
            {
              label: 'Fullest budget',
              sort: 'allocatedPercent',
              width: 2.5,
              cell: project => <FullestBudget project={project} />,
            },
            { ...STATE_COLUMN, width: 1.2 },
          ]}
          empty={
            mayCreate
              ? 'There are no projects yet.'
              : 'You are in no project yet. Ask for one, or ask the admin of one to add you.'
          }
        />
      </Panel>
      <NamespacesPanel />
    </>
  );
}

export const ProjectsPage = () => (
  <Routes>
    <Route index element={<Projects />} />
    <Route path=":name" element={<ByParams as={ProjectDetail} />} />
    <Route path=":project/:name" element={<ByParams as={NamespaceDetail} />} />
  </Routes>
);
