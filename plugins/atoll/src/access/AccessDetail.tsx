import { AccessRequest, accessRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Action } from '../layout/Actions';
import { Columns, Panel } from '../layout/boxes';
import { deleteAction } from '../resources/DeleteDialog';
import { HistoryPanel } from '../resources/HistoryPanel';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink } from '../resources/ResourceLink';
import { accessActions } from './accessActions';
import { AccessFacts } from './AccessFacts';
import { CallersPanel } from './Callers';
import { ChangeAccessDialog } from './RequestAccessDialog';

const actionsOf = (request: AccessRequest, verbs: string[]): (Action | false)[] => [
  verbs.includes('update') && {
    label: 'Change',
    open: close => <ChangeAccessDialog request={request} onClose={close} />,
  },
  ...accessActions(request, verbs),
  verbs.includes('delete') &&
    deleteAction({
      kind: accessRequestKind,
      resource: request,
      label: 'Withdraw',
      effect: "The request goes, and with it the project's access and its open connections.",
    }),
];

export const AccessDetail = (props: DetailProps) => (
  <ResourceDetail
    {...props}
    kind={accessRequestKind}
    above={<AtollLink to="requests">Requests</AtollLink>}
    titleOf={({ metadata, spec }) => `Access of ${metadata.project} to ${spec.service}`}
    actionsOf={actionsOf}
  >
    {request => (
      <>
        <Columns>
          <Panel title="What it opens to whom">
            <AccessFacts request={request} />
          </Panel>
          <CallersPanel
            key={request.status.admitted?.join()}
            kind={accessRequestKind}
            request={request.metadata}
          />
        </Columns>
        <HistoryPanel kind={accessRequestKind} resource={request} />
      </>
    )}
  </ResourceDetail>
);
