import {
  administers,
  ExportRequest,
  isApprover,
  isAuthorOf,
} from '@atoll/backstage-plugin-atoll-common';
import { Button, Flex } from '@backstage/ui';
import { useState } from 'react';
import { useCaller } from '../api/queries';
import { Decision, DecisionDialog, DECISIONS } from './DecisionDialog';
import { SubmitDialog } from './SubmitDialog';

const STEPS = { submit: 'Submit', ...DECISIONS };

/** What the caller may do with a request as it stands. */
export function Decisions({ request }: { request: ExportRequest }) {
  const caller = useCaller();
  // The dialog keeps the request as it was opened, since that is what gets approved.
  const [open, setOpen] = useState<{ step: Decision | 'submit'; request: ExportRequest }>();
  if (!caller) return null;

  const { phase = '', approvers, decision } = request.status;
  const decides = isApprover(caller, approvers);
  const owns = administers(caller, request.metadata.project);
  const offered = {
    submit: owns && phase === 'Draft',
    approve:
      decides && !isAuthorOf(caller, request) && ['Pending', 'Rejected', 'Revoked'].includes(phase),
    reject: decides && phase === 'Pending',
    // An earlier grant holds while a wider request waits.
    revoke:
      (decides || owns) &&
      (phase === 'Approved' || (phase === 'Pending' && decision?.verdict === 'Approved')),
  };
  const close = () => setOpen(undefined);
  return (
    <Flex gap="2" style={{ flexWrap: 'wrap' }}>
      {(['submit', 'approve', 'reject', 'revoke'] as const)
        .filter(step => offered[step])
        .map(step => (
          <Button key={step} variant="secondary" onPress={() => setOpen({ step, request })}>
            {STEPS[step]}
          </Button>
        ))}
      {open?.step === 'submit' && <SubmitDialog request={open.request} onClose={close} />}
      {open && open.step !== 'submit' && (
        <DecisionDialog request={open.request} decision={open.step} onClose={close} />
      )}
    </Flex>
  );
}
