import { Resource, ResourceKind } from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { usePage } from '../api/queries';
import { Action, Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { AWAITING_ME } from './requestFacts';

const SIZE = 3;

interface InboxProps<Spec, Status> {
  kind: ResourceKind<Spec, Status>;
  titleOf(request: Resource<Spec, Status>): string;
  actionsOf(request: Resource<Spec, Status>, verbs: string[]): (Action | false)[];
  children(request: Resource<Spec, Status>): ReactNode;
}

/** The oldest requests of one kind that wait for the reader. The table below it shows a failure to read. */
export function Inbox<Spec, Status>({
  kind,
  titleOf,
  actionsOf,
  children,
}: InboxProps<Spec, Status>) {
  const {
    items = [],
    total = 0,
    verbs = {},
  } = usePage(kind, { ...AWAITING_ME, verbs: true, limit: SIZE }).data ?? {};
  return (
    <>
      {items.map(request => (
        <Panel
          key={request.metadata.uid}
          title={titleOf(request)}
          action={<Actions actions={actionsOf(request, verbs[request.metadata.uid] ?? [])} />}
        >
          {children(request)}
        </Panel>
      ))}
      <Note>{total > SIZE && `These are the oldest of ${total} that wait for you.`}</Note>
    </>
  );
}
