import { ExportRequest } from '@atoll/backstage-plugin-atoll-common';
import { Action } from '../layout/Actions';
import { Decision, DecisionDialog, DECISIONS } from './DecisionDialog';
import { SubmitDialog } from './SubmitDialog';

export const submitAction = (request: ExportRequest, label: string): Action => ({
  label,
  open: close => <SubmitDialog request={request} onClose={close} />,
});

/** What the caller may do with a request as it stands. */
export function requestActions(request: ExportRequest, verbs: string[]) {
  const { phase = '', decision } = request.status;
  const decide = (verb: Decision, isDue: boolean): Action | false =>
    isDue &&
    verbs.includes(verb) && {
      label: DECISIONS[verb],
      look: verb === 'approve' && phase === 'Pending' ? 'primary' : undefined,
      open: close => <DecisionDialog request={request} decision={verb} onClose={close} />,
    };
  return [
    verbs.includes('create') && submitAction(request, 'Submit'),
    decide('reject', phase === 'Pending'),
    // An earlier grant stays in force while a wider request waits.
    decide(
      'revoke',
      phase === 'Approved' || (phase === 'Pending' && decision?.verdict === 'Approved'),
    ),
    decide('approve', ['Pending', 'Rejected', 'Revoked'].includes(phase)),
  ];
}
