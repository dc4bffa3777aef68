import { budgetRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { useCaller } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { When } from '../layout/When';
import { ReadyState } from '../resources/ReadyState';
import { ResourceLink } from '../resources/ResourceLink';
import { ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { askAction } from './AskDialog';
import { budgetActions, budgetTitle } from './budgetActions';

export function BudgetRequestsPanel() {
  const caller = useCaller();
  return (
    <Panel
      title="Budget requests"
      action={
        <Actions actions={[caller && !caller.platformRole && askAction('Ask for a project', {})]} />
      }
    >
      <ResourceTable
        kind={budgetRequestKind}
        what="budget requests"
        defaultSort="-created"
        pageSize={10}
        facets={[{ column: 'phase', label: 'phase' }]}
        columns={[
          {
            label: 'Request',
            sort: 'project',
            width: 2,
            cell: request => (
              <>
                <ResourceLink kind={request.kind} {...request.metadata}>
                  {budgetTitle(request)}
                </ResourceLink>
                <Note>{request.spec.reason}</Note>
              </>
            ),
          },
          {
            label: 'Made',
            sort: 'created',
            isMinor: true,
            cell: ({ metadata }) => <When time={metadata.creationTimestamp} />,
          },
          { ...STATE_COLUMN, cell: request => <ReadyState resource={request} /> },
        ]}
        actionsOf={budgetActions}
        empty="There are none. A project's admins ask for more budget on its page."
      />
    </Panel>
  );
}
