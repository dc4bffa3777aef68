import { accessRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Note, Panel } from '../layout/boxes';
import { TemplateButton } from '../layout/TemplateButton';
import { When } from '../layout/When';
import { ReadyState } from '../resources/ReadyState';
import { ResourceLink } from '../resources/ResourceLink';
import { MADE_COLUMN, ResourceTable, STATE_COLUMN } from '../resources/ResourceTable';
import { accessActions } from './accessActions';

export const AccessRequestsPanel = () => (
  <Panel
    title="Access requests"
    action={
      <TemplateButton makes={accessRequestKind} template="atoll-request-access" variant="secondary">
        Request access
      </TemplateButton>
    }
  >
    <ResourceTable
      kind={accessRequestKind}
      what="access requests"
      defaultSort="-created"
      facets={[
        { column: 'phase', label: 'phase' },
        { column: 'project', label: 'caller' },
      ]}
      columns={[
        {
          label: 'Service',
          sort: 'service',
          width: 2,
          cell: ({ kind, metadata, spec }) => (
            <>
              <ResourceLink kind={kind} {...metadata}>
                {spec.service}
              </ResourceLink>
              <Note>{`For ${metadata.project} on ${spec.clusters.join(', ')}`}</Note>
            </>
          ),
        },
        {
          label: 'Exported by',
          sort: 'owner',
          isMinor: true,
          cell: ({ status }) => status.serviceProject,
        },
        MADE_COLUMN,
        {
          label: 'Ends',
          sort: 'grantEnds',
          isMinor: true,
          cell: ({ status }) => status.grantEndsAt && <When time={status.grantEndsAt} />,
        },
        { ...STATE_COLUMN, cell: request => <ReadyState resource={request} /> },
      ]}
      actionsOf={accessActions}
      empty="Your projects have asked for no access, and nobody has asked for theirs."
    />
  </Panel>
);
