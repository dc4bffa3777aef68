import { ClusterSet, readyCondition } from '@atoll/backstage-plugin-atoll-common';
import { Note } from '../layout/boxes';
import { ReadyState } from '../resources/ReadyState';

const MAX_SHOWN = 5;

/** A set's state, with a line for each member that is not ready. */
export function SetState({ set }: { set: ClusterSet }) {
  if (readyCondition(set)?.reason !== 'MembersNotReady')
    return <ReadyState resource={set} isBrief />;
  const lacking = set.status.members?.filter(member => !member.ready) ?? [];
  return (
    <ReadyState resource={set}>
      {lacking.slice(0, MAX_SHOWN).map(({ name, message }) => (
        <Note key={name}>
          <strong>{name}</strong>: {message}
        </Note>
      ))}
      {lacking.length > MAX_SHOWN && <Note>and {lacking.length - MAX_SHOWN} more</Note>}
    </ReadyState>
  );
}
