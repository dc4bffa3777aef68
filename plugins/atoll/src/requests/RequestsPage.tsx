import {
  accessRequestKind,
  budgetRequestKind,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { accessActions } from '../access/accessActions';
import { AccessDetail } from '../access/AccessDetail';
import { AccessFacts } from '../access/AccessFacts';
import { AccessRequestsPanel } from '../access/AccessRequestsPanel';
import { budgetActions, budgetTitle } from '../budgets/budgetActions';
import { BudgetDetail } from '../budgets/BudgetDetail';
import { BudgetFacts } from '../budgets/BudgetFacts';
import { BudgetRequestsPanel } from '../budgets/BudgetRequestsPanel';
import { LinkedAskDialog } from '../budgets/LinkedAskDialog';
import { Note, Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { When } from '../layout/When';
import { ByParams } from '../resources/ByParams';
import { ReadyState } from '../resources/ReadyState';
import { MADE_COLUMN, ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { Inbox } from './Inbox';
import { RequestDetail } from './RequestDetail';
import { requestActions } from './requestActions';
import { Opening, RequestLink } from './requestFacts';

const Requests = () => (
  <>
    <Inbox
      kind={exportRequestKind}
      titleOf={({ spec }) => `${spec.service}.${spec.namespace} waits for your decision`}
      actionsOf={requestActions}
    >
      {request => <Opening request={request} />}
    </Inbox>
    <Inbox
      kind={accessRequestKind}
      titleOf={({ metadata, spec }) => `${metadata.project} asks to call ${spec.service}`}
      actionsOf={accessActions}
    >
      {request => <AccessFacts request={request} />}
    </Inbox>
    <Inbox kind={budgetRequestKind} titleOf={budgetTitle} actionsOf={budgetActions}>
      {request => <BudgetFacts request={request} />}
    </Inbox>
    <Panel
      title="Export requests"
      action={
        <TemplateButton makes={exportRequestKind} template="atoll-export-service">
          Export a service
        </TemplateButton>
      }
    >
      <ResourceTable
        kind={exportRequestKind}
        what="requests"
        defaultSort="-created"
        facets={[
          { column: 'phase', label: 'phase' },
          { column: 'project', label: 'project' },
        ]}
        columns={[
          {
            label: 'Service',
            sort: 'service',
            width: 2,
            cell: request => (
              <>
                <RequestLink
                  request={request}
                >{`${request.spec.namespace}/${request.spec.service}`}</RequestLink>
                <Note>{`${request.spec.clusters.join(', ')} → ${request.spec.consumers?.join(', ') ?? 'the whole set'}`}</Note>
              </>
            ),
          },
          {
            label: 'Project',
            sort: 'project',
            isMinor: true,
            cell: ({ metadata }) => metadata.project,
          },
          MADE_COLUMN,
          {
            label: 'Ends',
            sort: 'expires',
            isMinor: true,
            cell: ({ spec }) => spec.expiresAt && <When time={spec.expiresAt} />,
          },
          { ...STATE_COLUMN, cell: request => <ReadyState resource={request} /> },
        ]}
        actionsOf={requestActions}
        empty="Your projects have asked for no exports."
      />
    </Panel>
    <AccessRequestsPanel />
    <BudgetRequestsPanel />
  </>
);

export const RequestsPage = () => (
  <Routes>
    <Route index element={<Requests />} />
    <Route path="access/:project/:name" element={<ByParams as={AccessDetail} />} />
    <Route
      path="budget"
      element={
        <>
          <Requests />
          <LinkedAskDialog />
        </>
      }
    />
    <Route path="budget/:project/:name" element={<ByParams as={BudgetDetail} />} />
    <Route path=":project/:name" element={<ByParams as={RequestDetail} />} />
  </Routes>
);
