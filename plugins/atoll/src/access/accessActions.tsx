import { AccessRequest, accessRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { Stack } from '../layout/boxes';
import { Decision, DECISIONS, revocationTime } from '../requests/DecisionDialog';
import { AccessFacts } from './AccessFacts';
import { CutOff } from './Callers';

function AccessDecisionDialog({
  request,
  decision,
  onClose,
}: DialogProps & { request: AccessRequest; decision: Decision }) {
  const { metadata, spec } = request;
  return (
    <FormDialog
      title={`${DECISIONS[decision]} the access of ${metadata.project} to ${spec.service}`}
      initial={{ generation: metadata.generation }}
      fields={() => [
        { path: 'comment', label: 'Comment' },
        decision === 'approve' && {
          path: 'expiresAt',
          label: 'Until',
          placeholder: 'As it was asked for',
          description: 'An earlier end, such as 2030-01-31T12:00:00Z.',
        },
        decision === 'revoke' && revocationTime,
      ]}
      submitLabel={DECISIONS[decision]}
      isDestructive={decision !== 'approve'}
      submit={async (body, hub) =>
        void (await hub.act(accessRequestKind, metadata, decision, body))
      }
      onClose={onClose}
    >
      <Stack>
        <AccessFacts request={request} />
        {decision === 'revoke' && <CutOff kind={accessRequestKind} request={metadata} />}
      </Stack>
    </FormDialog>
  );
}

/** What the caller may decide on a request as it stands. */
export function accessActions(request: AccessRequest, verbs: string[]) {
  const { phase = '', approvals = {} } = request.status;
  const decide = (verb: Decision, isDue: boolean): Action | false =>
    isDue &&
    verbs.includes(verb) && {
      label: DECISIONS[verb],
      look: verb === 'approve' && phase === 'Pending' ? 'primary' : undefined,
      open: close => <AccessDecisionDialog request={request} decision={verb} onClose={close} />,
    };
  return [
    decide('reject', phase === 'Pending'),
    decide('revoke', Object.keys(approvals).length > 0),
    decide('approve', ['Pending', 'Rejected', 'Revoked'].includes(phase)),
  ];
}
