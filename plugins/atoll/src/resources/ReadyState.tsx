import { isReady, readyCondition, Resource } from '@atoll/backstage-plugin-atoll-common';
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

/** `isBrief` leaves the message out when all is well. */
export function ReadyState({ resource, isBrief }: { resource: Resource; isBrief?: boolean }) {
  const { reason = 'Pending', message } = readyCondition(resource) ?? {};
  const ready = isReady(resource);
  const shown = !ready && reason === 'Ready' ? 'Updating' : reason;
  return (
    <div>
      <Status tone={ready ? 'good' : toneOf(shown)}>{inWords(shown)}</Status>
      {!(isBrief && ready) && <Note>{message}</Note>}
    </div>
  );
}
