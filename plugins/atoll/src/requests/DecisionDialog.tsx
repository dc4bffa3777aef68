import { dnsNameOf, ExportRequest, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { useApi } from '@backstage/core-plugin-api';
import { Alert, Button, TextField } from '@backstage/ui';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { atollApiRef } from '../api/atollApiRef';
import { useView } from '../api/queries';
import { ActionDialog } from '../layout/ActionDialog';
import { Facts } from '../layout/Facts';
import { formatPairs, formatPorts } from '../resources/formatting';

export const DECISIONS = { approve: 'Approve', reject: 'Reject', revoke: 'Revoke' };
export type Decision = keyof typeof DECISIONS;

interface DecisionDialogProps {
  request: ExportRequest;
  decision: Decision;
  onClose: () => void;
}

export function DecisionDialog({ request, decision, onClose }: DecisionDialogProps) {
  const hub = useApi(atollApiRef);
  const { metadata, spec, status } = request;
  const dependents = useView<{ items: string[] }>(exportRequestKind, metadata, 'dependents');
  const [comment, setComment] = useState('');
  const decide = useMutation({
    mutationFn: () =>
      hub.act(exportRequestKind, metadata, decision, {
        generation: metadata.generation,
        sources: status.sources,
        comment: comment || undefined,
      }),
    onSuccess: onClose,
  });

  const sources = spec.clusters.map(cluster => {
    const source = status.sources?.find(each => each.cluster === cluster);
    const pods = formatPairs(source?.selector, '=') || 'none';
    const exposed = source ? `${formatPorts(source.ports)}, selector ${pods}` : 'no such Service';
    return <div key={cluster}>{`${cluster}: ${exposed}`}</div>;
  });
  return (
    <ActionDialog
      title={`${DECISIONS[decision]} the export of ${spec.service}`}
      error={decide.error}
      onClose={onClose}
      actions={
        <Button
          destructive={decision !== 'approve'}
          isPending={decide.isPending}
          onPress={() => decide.mutate()}
        >
          {DECISIONS[decision]}
        </Button>
      }
    >
      <Facts
        facts={{
          Name: dnsNameOf(spec),
          From: sources,
          To: spec.consumers?.join(', ') ?? `every member of ${status.clusterSet}`,
          Until: spec.expiresAt ? new Date(spec.expiresAt).toLocaleString() : 'revoked',
          'Asked by': metadata.updatedBy,
          Reason: spec.reason,
          Dependents:
            dependents.error?.message ??
            (dependents.data &&
              (dependents.data.items.join(', ') || 'none that the catalog knows')),
        }}
      />
      <Alert status="info" description={status.exposure} />
      <TextField label="Comment" value={comment} onChange={setComment} />
    </ActionDialog>
  );
}
