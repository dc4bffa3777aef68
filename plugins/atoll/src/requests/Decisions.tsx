import { administers, ExportRequest, isAuthorOf } from '@atoll/backstage-plugin-atoll-common';
import { Button, Flex } from '@backstage/ui';
import { useState } from 'react';
import { useCaller } from '../api/queries';
import { Decision, DecisionDialog, DECISIONS } from './DecisionDialog';

/** The decisions that the caller may take on a request as it stands. */
export function Decisions({ request }: { request: ExportRequest }) {
  const caller = useCaller();
  // The dialog keeps the request as it was opened, since that is what gets approved.
  const [open, setOpen] = useState<{ decision: Decision; request: ExportRequest }>();
  if (!caller) return null;

  const { phase } = request.status;
  const isAdmin = caller.platformRole === 'admin';
  const offered: Record<Decision, boolean> = {
    approve: isAdmin && !isAuthorOf(caller, request) && phase !== 'Approved' && phase !== 'Expired',
    reject: isAdmin && phase === 'Pending',
    revoke: administers(caller, request.metadata.project) && phase === 'Approved',
  };
  return (
    <Flex gap="2" style={{ flexWrap: 'wrap' }}>
      {(['approve', 'reject', 'revoke'] as const)
        .filter(decision => offered[decision])
        .map(decision => (
          <Button key={decision} variant="secondary" onPress={() => setOpen({ decision, request })}>
            {DECISIONS[decision]}
          </Button>
        ))}
      {open && <DecisionDialog {...open} onClose={() => setOpen(undefined)} />}
    </Flex>
  );
}
