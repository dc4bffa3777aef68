import { BudgetRequest, budgetRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Panel } from '../layout/boxes';
import { deleteAction } from '../resources/DeleteDialog';
import { HistoryPanel } from '../resources/HistoryPanel';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { askAction } from './AskDialog';
import { budgetActions, budgetTitle } from './budgetActions';
import { BudgetFacts } from './BudgetFacts';

const kind = budgetRequestKind;

function actionsOf(request: BudgetRequest, verbs: string[]) {
  const { metadata, spec, status } = request;
  const isApproved = status.phase === 'Approved';
  return [
    verbs.includes('update') &&
      !isApproved &&
      askAction('Change', { project: metadata.project, clusters: spec.clusters, request }),
    ...budgetActions(request, verbs),
    verbs.includes('delete') &&
      deleteAction({
        kind,
        resource: request,
        label: isApproved ? 'Delete' : 'Withdraw',
        effect: "The request goes. The project's budget stays as it is.",
      }),
  ];
}

export const BudgetDetail = (props: DetailProps) => (
  <ResourceDetail
    {...props}
    kind={kind}
    above={<AtollLink to="requests">Requests</AtollLink>}
    titleOf={budgetTitle}
    actionsOf={actionsOf}
  >
    {request => (
      <>
        <Panel
          title="What it asks for"
          action={
            request.status.phase === 'Approved' && (
              <ResourceLink kind="Project" name={request.metadata.project ?? ''}>
                Open the project
              </ResourceLink>
            )
          }
        >
          <BudgetFacts request={request} />
        </Panel>
        <HistoryPanel kind={kind} resource={request} />
      </>
    )}
  </ResourceDetail>
);
