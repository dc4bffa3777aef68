import { ExportRequest, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { CallersPanel } from '../access/Callers';
import { Columns, Panel } from '../layout/boxes';
import { deleteAction } from '../resources/DeleteDialog';
import { HistoryPanel } from '../resources/HistoryPanel';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink } from '../resources/ResourceLink';
import { requestActions, submitAction } from './requestActions';
import { Opening } from './requestFacts';

const actionsOf = (request: ExportRequest, verbs: string[]) => [
  verbs.includes('update') && submitAction(request, 'Change'),
  ...requestActions(request, verbs),
  verbs.includes('delete') &&
    deleteAction({
      kind: exportRequestKind,
      resource: request,
      label: 'Withdraw',
      effect: 'The request goes, and with it any export that it was granted.',
    }),
];

export const RequestDetail = (props: DetailProps) => (
  <ResourceDetail
    {...props}
    kind={exportRequestKind}
    above={<AtollLink to="requests">Requests</AtollLink>}
    titleOf={({ spec }) => `Export of ${spec.service}.${spec.namespace}`}
    actionsOf={actionsOf}
  >
    {request => (
      <>
        <Columns>
          <Panel title="What it opens to whom">
            <Opening request={request} />
          </Panel>
          <CallersPanel kind={exportRequestKind} request={request.metadata} />
        </Columns>
        <HistoryPanel kind={exportRequestKind} resource={request} />
      </>
    )}
  </ResourceDetail>
);
