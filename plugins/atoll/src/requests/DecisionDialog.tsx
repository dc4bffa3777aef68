import { ExportRequest, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { CutOff } from '../access/Callers';
import { useView } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { Stack } from '../layout/boxes';
import { Opening } from './requestFacts';

export const DECISIONS = { approve: 'Approve', reject: 'Reject', revoke: 'Revoke' };
export type Decision = keyof typeof DECISIONS;

export const revocationTime = {
  path: 'at',
  label: 'When',
  placeholder: 'Now',
  description: 'With a later time, such as 2030-01-31T12:00:00Z, those who asked are warned now.',
};

/** The decision names the request and the Service as they are shown, so it covers no later change. */
export function DecisionDialog({
  request,
  decision,
  onClose,
}: DialogProps & { request: ExportRequest; decision: Decision }) {
  const { metadata, spec, status } = request;
  const { data, error } = useView<{ items: string[] }>(exportRequestKind, metadata, 'dependents');
  return (
    <FormDialog
      title={`${DECISIONS[decision]} the export of ${spec.service}`}
      initial={{ generation: metadata.generation, sources: status.sources }}
      fields={() => [
        { path: 'comment', label: 'Comment' },
        decision === 'revoke' && revocationTime,
      ]}
      submitLabel={DECISIONS[decision]}
      isDestructive={decision !== 'approve'}
      submit={async (body, hub) =>
        void (await hub.act(exportRequestKind, metadata, decision, body))
      }
      onClose={onClose}
    >
      <Stack>
        <Opening request={request} />
        {decision === 'revoke' && <CutOff kind={exportRequestKind} request={metadata} />}
        {error && <div>What depends on it is not known: {error.message}</div>}
        {Boolean(data?.items.length) && <div>These depend on it: {data?.items.join(', ')}</div>}
      </Stack>
    </FormDialog>
  );
}
