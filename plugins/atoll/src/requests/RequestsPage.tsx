import { exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Route, Routes } from 'react-router-dom';
import { usePage } from '../api/queries';
import { Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { When } from '../layout/When';
import { ByParams } from '../resources/ByParams';
import { ReadyState } from '../resources/ReadyState';
import { ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { RequestDetail } from './RequestDetail';
import { requestActions } from './requestActions';
import { AWAITING_ME, Opening, RequestLink } from './requestFacts';

const INBOX_SIZE = 3;

/** The table below shows a failure to read. */
function Inbox() {
  const {
    items = [],
    total = 0,
    verbs = {},
  } = usePage(exportRequestKind, { ...AWAITING_ME, verbs: true, limit: INBOX_SIZE }).data ?? {};
  return (
    <>
      {items.map(request => (
        <Panel
          key={request.metadata.uid}
          title={`${request.spec.service}.${request.spec.namespace} waits for your decision`}
          action={<Actions actions={requestActions(request, verbs[request.metadata.uid] ?? [])} />}
        >
          <Opening request={request} />
        </Panel>
      ))}
      <Note>{total > INBOX_SIZE && `These are the oldest of ${total} that wait for you.`}</Note>
    </>
  );
}

const Requests = () => (
  <>
    <Inbox />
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
          {
            label: 'Made',
            width: 1.2,
            sort: 'created',
            isMinor: true,
            cell: ({ metadata }) => <When time={metadata.creationTimestamp} />,
          },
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
  </>
);

export const RequestsPage = () => (
  <Routes>
    <Route index element={<Requests />} />
    <Route path=":project/:name" element={<ByParams as={RequestDetail} />} />
  </Routes>
);
