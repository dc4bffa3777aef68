import { isReady, readyCondition, Resource } from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { Note } from '../layout/boxes';
import { Status, Tone } from '../layout/Status';

/** `AwaitingApproval` reads "Awaiting approval". */
export const inWords = (reason: string) =>
  reason.replace(/(?<=.)[A-Z]/g, s => ` ${s.toLowerCase()}`);

function toneOf(reason: string): Tone {
  if (/^(Draft|Rejected|Revoked|Expired|Paused)$/.test(reason)) return 'quiet';
  if (/Unreachable|Unauthorized|Failed|RolledBack|Refused|Bad|Taken|Deleted|Conflict/.test(reason))
    return 'bad';
  return /^[A-Z][a-z]+ing([A-Z]|$)/.test(reason) ? 'busy' : 'warning';
}

interface Props {
  resource: Resource;
  /** Leaves the message out when all is well. */
  isBrief?: boolean;
  /** In place of the message. */
  children?: ReactNode;
}

export function ReadyState({ resource, isBrief, children }: Props) {
  const { reason = 'Pending', message } = readyCondition(resource) ?? {};
  const ready = isReady(resource) && !reason.endsWith('NotReady');
  const shown = !ready && reason === 'Ready' ? 'Updating' : reason;
  return (
    <div>
      <Status tone={ready ? 'good' : toneOf(shown)}>{inWords(shown)}</Status>
      {children ?? (!(isBrief && ready) && <Note>{message}</Note>)}
      {shown === 'DeliveryFailed' && (
        <Note>Atoll keeps trying. If this lasts, a platform admin must mend it.</Note>
      )}
    </div>
  );
}
